# The ten rules of peers/kyverno/rules.yaml, as validations. Here they hold for init containers too.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: ten}
spec:
  match: {kinds: [JobSet]}
  validations:
    - name: name-length
      forEach: role
      expression: size(workload.name + role.name + string(role.groups - 1) + string(role.podsPerGroup - 1) + '----abcde') <= 63
    - name: container-name
      forEach: container
      expression: container.name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
    - name: image
      forEach: container
      expression: container.image != ''
    - name: restart-policy
      forEach: role
      expression: role.pod.spec.restartPolicy != 'Always'
    - name: volume-mount
      forEach: container
      expression: container.volumeMounts.all(mount, role.pod.spec.volumes.exists(volume, volume.name == mount.name))
    - name: accelerator-limit
      forEach: container
      expression: container.resources.requests.all(name, !name.contains('/') || name in container.resources.limits)
    - name: request-above-limit
      forEach: container
      expression: |
        container.resources.requests.all(name, !(name in container.resources.limits) ||
          !container.resources.requests[name].isGreaterThan(container.resources.limits[name]))
    - name: required-label
      expression: has(workload.labels.team)
    - name: max-pods
      expression: workload.pods <= 20000
    - name: max-gpus
      expression: workload.gpus <= 100000
