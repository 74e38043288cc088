# expect: warn spec.backoffLimit
# This belongs under runPolicy, and is dropped here.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train}
spec:
  backoffLimit: 2
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/train:1
    Worker:
      replicas: 3
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/train:1
