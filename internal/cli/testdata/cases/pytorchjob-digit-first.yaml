# expect: deny metadata.name
# A Service's name starts with a letter.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: 70b-finetune}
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
