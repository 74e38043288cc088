# A job with more than 64 GPUs ends within a week. A kind that serves has no deadline.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: deadlines}
spec:
  validations:
    - name: large-jobs
      expression: |
        workload.gpus <= 64 || !workload.supportsDeadline || has(workload.deadline) && workload.deadline <= 7 * 24 * 3600
      message: a job with more than 64 GPUs needs an activeDeadlineSeconds of at most a week (604800)
    - name: stops
      expression: workload.gpus <= 64 || !has(workload.deadline) || workload.stopsAtDeadline
      message: the job would restart or work on after its deadline; see its failurePolicy or cleanPodPolicy
      severity: warning
