# A launcher and two workers, for the training operator. The images stand for your own, with Open MPI.
# A cluster serves this version of MPIJob or v2beta1, never both; "make up" serves v2beta1.
apiVersion: kubeflow.org/v1
kind: MPIJob
metadata:
  name: allreduce
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: launcher
              image: example.com/trainer:1.0
              command: [mpirun, -n, "2", python, train.py]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: example.com/trainer:1.0
