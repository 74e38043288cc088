# expect: deny metadata.name
# With a role and an index, the Service's name passes 63 characters.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: vision-transformer-pretraining-with-longer-warmup-seed-42}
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
      replicas: 3
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/train:1
