# The request is above the limit. The TrainJob would be stored, and never get a pod.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: over-the-limit
spec:
  runtimeRef: {name: torch-distributed}
  trainer:
    numNodes: 4
    resourcesPerNode:
      requests: {memory: 64Gi}
      limits: {memory: 32Gi}
