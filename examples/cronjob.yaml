# Two independent shards, every night. They do not wait for each other.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: evaluate
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: shard
              image: busybox:1.37
              command: [sh, -c, 'echo "shard $JOB_COMPLETION_INDEX"']
