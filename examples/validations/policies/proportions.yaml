# A pod with GPUs takes no more than its share of a node, so that the other GPUs stay usable.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: proportions}
spec:
  validations:
    - name: cpu
      forEach: role
      expression: role.gpus == 0 || role.resources.cpu.asApproximateFloat() <= double(12 * role.gpus)
      message: ask for at most 12 CPUs for each GPU
    - name: memory
      forEach: role
      expression: |
        role.gpus == 0 || role.resources.memory.asApproximateFloat() <= quantity("128Gi").asApproximateFloat() * double(role.gpus)
      message: ask for at most 128Gi of memory for each GPU
