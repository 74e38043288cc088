# expect: warn spec.elasticPolicy
# The bounds default to the three workers, and four pods come to the rendezvous.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train}
spec:
  elasticPolicy: {rdzvBackend: c10d}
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
