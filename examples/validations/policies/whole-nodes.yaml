# A job that spreads over several pods with GPUs takes whole nodes of 8, and leaves no fragments.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: whole-nodes}
spec:
  validations:
    - name: eight-gpus
      forEach: role
      expression: |
        role.gpus in [0, 8] || workload.roles.map(r, r.gpus > 0 ? r.podsPerGroup : 0).sum() <= 1
      message: a job with GPUs in several pods takes whole nodes; ask for 8 GPUs in each
