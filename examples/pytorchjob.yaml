# A master and three workers. Each prints what it would meet the others with.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: finetune
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: busybox:1.37
              command: [printenv, RANK, WORLD_SIZE, MASTER_ADDR]
    Worker:
      replicas: 3
      template:
        spec:
          containers:
            - name: pytorch
              image: busybox:1.37
              command: [printenv, RANK, WORLD_SIZE, MASTER_ADDR]
