# Three pods that are a gang only by their scheduler's own annotation. Each name ends in its back end's.
apiVersion: batch/v1
kind: Job
metadata:
  name: trio-volcano
  annotations: {scheduling.volcano.sh/queue-name: default, scheduling.volcano.sh/group-min-member: "3"}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    spec:
      restartPolicy: OnFailure
      containers: [{name: train, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 6}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: trio-kai
  annotations: {kai.scheduler/batch-min-member: "3"}
  labels: {kai.scheduler/queue: default-queue}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    spec:
      restartPolicy: OnFailure
      containers: [{name: train, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 6}}}]
