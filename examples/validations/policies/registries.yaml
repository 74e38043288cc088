# Images come from two registries. The slash keeps out registry.example.com.other.example.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: registries}
spec:
  validations:
    - name: allowed
      forEach: container
      expression: |
        ["registry.example.com/", "mirror.example.com/"].exists(registry, container.image.startsWith(registry))
      message: use an image from registry.example.com or mirror.example.com
