apiVersion: batch/v1
kind: Job
metadata:
  name: warned
spec:
  completionMode: Indexed
  completions: 2
  backofLimit: 0
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: trainer:1
