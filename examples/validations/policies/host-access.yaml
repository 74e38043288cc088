# No way out of the container. Pod Security Admission would refuse the pods, after the workload was accepted.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: host-access}
spec:
  validations:
    - name: privileged
      forEach: container
      expression: "!container.?securityContext.?privileged.orValue(false)"
      message: containers may not be privileged
    - name: host-path
      forEach: role
      expression: "!role.pod.spec.volumes.exists(volume, has(volume.hostPath))"
      message: pods may not mount a path of the node; use a claim or an emptyDir
