apiVersion: batch/v1
kind: Job
metadata:
  name: refused
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: trainer:1
          ports: [{name: much-too-long-a-name, containerPort: 80}]
