# There is no launcher, so nothing would ever start the workers' processes.
apiVersion: kubeflow.org/v1
kind: MPIJob
metadata:
  name: no-launcher
spec:
  mpiReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: busybox:1.37
