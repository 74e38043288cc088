# The annotation is misspelt, so no run would be a gang.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: misspelt
  annotations:
    muster.dev/gnag: "true"
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    spec:
      completions: 2
      parallelism: 2
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: shard
              image: busybox:1.37
