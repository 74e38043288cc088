# mpi-operator does not support ExitCode. It says so in an Event, and creates no pod.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: exit-code
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: launcher
              image: busybox:1.37
    Worker:
      replicas: 2
      restartPolicy: ExitCode
      template:
        spec:
          containers:
            - name: worker
              image: busybox:1.37
