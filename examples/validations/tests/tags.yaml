# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: version}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:1.4"}
---
# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: digest}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
---
# expect: deny tags/not-latest
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: latest}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - {name: main, image: "registry.example.com/serve:latest"}
---
# expect: deny tags/not-latest
apiVersion: batch/v1
kind: Job
metadata: {name: no-tag}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train"}
---
# expect: deny tags/not-latest
apiVersion: batch/v1
kind: Job
metadata: {name: port-and-no-tag}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com:5000/train"}
