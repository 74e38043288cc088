# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: its-share}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 2, cpu: 24, memory: 256Gi}}}
---
# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: no-gpu}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:1.4", resources: {requests: {cpu: 90}}}
---
# expect: deny proportions/cpu
# expect: deny proportions/memory
apiVersion: batch/v1
kind: Job
metadata: {name: greedy}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 1, cpu: 12500m, memory: 129Gi}}}
---
# A sidecar counts towards the pod.
# expect: deny proportions/cpu
apiVersion: batch/v1
kind: Job
metadata: {name: sidecar}
spec:
  template:
    spec:
      restartPolicy: Never
      initContainers:
        - {name: loader, image: "registry.example.com/train:1.4", restartPolicy: Always, resources: {requests: {cpu: 1}}}
      containers:
        - {name: main, image: "registry.example.com/train:1.4", resources: {limits: {nvidia.com/gpu: 1, cpu: 12}}}
