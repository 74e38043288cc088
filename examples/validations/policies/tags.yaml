# Each image has a digest, or a tag other than latest. No tag means latest, and a registry's port is no tag.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: tags}
spec:
  validations:
    - name: not-latest
      forEach: container
      expression: |
        container.image.contains("@") ||
        container.image.matches(":[^/]+$") && !container.image.endsWith(":latest")
      message: give the image a version or a digest, so that all pods run the same code
