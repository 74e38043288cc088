# A launcher and two workers, for mpi-operator. The images stand for your own, with Open MPI and sshd.
apiVersion: kubeflow.org/v2beta1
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
