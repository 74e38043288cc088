# A liveness probe must pass at its first success, so the API server would refuse every worker. The master would wait for ever.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: two-successes
spec:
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
              livenessProbe:
                exec: {command: [cat, /tmp/alive]}
                successThreshold: 2
