# The gang waits for eight pods, and the Job has four. A gang scheduler would never bind them.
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
