# Pods, and the gangs of the kinds that have a field for it, use one of two priority classes, or none.
# Add your cluster's default class, if it has one: a pod that names none gets it.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: priorities}
spec:
  validations:
    - name: pod-class
      forEach: role
      expression: role.pod.spec.priorityClassName in ["", "batch-low", "batch-high"]
      message: use the priority class batch-low or batch-high
    - name: gang-class
      expression: workload.priorityClassName in ["", "batch-low", "batch-high"]
      message: use the priority class batch-low or batch-high for the gang too
