# expect: allow
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: gpus-64}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 8
          completions: 8
          template:
            spec:
              containers:
                - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
---
# expect: deny deadlines/large-jobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: gpus-72}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 9
          completions: 9
          template:
            spec:
              containers:
                - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
---
# expect: allow
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: a-day}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 9
          completions: 9
          activeDeadlineSeconds: 86400
          template:
            spec:
              containers:
                - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
---
# expect: deny deadlines/large-jobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: a-month}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 9
          completions: 9
          activeDeadlineSeconds: 2592000
          template:
            spec:
              containers:
                - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
---
# expect: warn deadlines/stops
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: restarts}
spec:
  failurePolicy: {maxRestarts: 3}
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 9
          completions: 9
          activeDeadlineSeconds: 86400
          template:
            spec:
              containers:
                - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
---
# expect: allow
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serves}
spec:
  replicas: 5
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 8}}}
