# The launcher has no GPUs.
# expect: allow
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: whole}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - {name: main, image: "registry.example.com/train:1.4"}
    Worker:
      replicas: 4
      template:
        spec:
          containers:
            - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
---
# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: one-pod}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 2}}}
---
# Each replica is a server of its own.
# expect: allow
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: small-replicas}
spec:
  replicas: 4
  leaderWorkerTemplate:
    size: 1
    workerTemplate:
      spec:
        containers:
          - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 1}}}
---
# expect: deny whole-nodes/eight-gpus
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: halves}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - {name: pytorch, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 4}}}
    Worker:
      replicas: 1
      template:
        spec:
          containers:
            - {name: pytorch, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 4}}}
