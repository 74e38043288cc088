apiVersion: batch/v1
kind: Job
metadata: {name: job-plain}
spec: {parallelism: 2, template: {spec: {restartPolicy: Never, $main}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-indexed, annotations: {muster.dev/framework: torch}}
spec: {completionMode: Indexed, completions: 3, parallelism: 2, template: {spec: {restartPolicy: Never, $main}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-retried}
spec: {completionMode: Indexed, completions: 1, backoffLimitPerIndex: 1, template: {spec: {restartPolicy: Never, $main}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: cron}
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    spec: {completionMode: Indexed, completions: 2, parallelism: 2, template: {spec: {restartPolicy: Never, $main}}}
