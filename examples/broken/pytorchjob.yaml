# The gang waits for eight pods, and the job has four. A gang scheduler would never bind them.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: short-gang
spec:
  runPolicy:
    schedulingPolicy:
      minAvailable: 8
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: busybox:1.37
    Worker:
      replicas: 3
      template:
        spec:
          containers:
            - name: pytorch
              image: busybox:1.37
