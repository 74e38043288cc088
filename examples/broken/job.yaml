# It asks for a gang of eight pods, and the Job has four.
apiVersion: batch/v1
kind: Job
metadata:
  name: short-gang
  annotations:
    muster.dev/gang: "true"
    muster.dev/min-available: "8"
spec:
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: worker
          image: busybox:1.37
