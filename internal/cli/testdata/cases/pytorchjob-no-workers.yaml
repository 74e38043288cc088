# expect: deny spec.pytorchReplicaSpecs[Worker].replicas
# The operator refuses a role of no pods.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/train:1
    Worker:
      replicas: 0
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/train:1
