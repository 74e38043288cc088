# Ten of Muster's rules, for JobSet alone.
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: name-length}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: a pod name is longer than 63 characters
      expression: |
        object.spec.replicatedJobs.all(job,
          size(object.metadata.name + job.name + string(job.?replicas.orValue(1) - 1) +
          string(job.template.spec.?completions.orValue(1) - 1) + '----abcde') <= 63)
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: container-name}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: a container name is not a DNS label
      expression: |
        object.spec.replicatedJobs.all(job, job.template.spec.template.spec.containers.all(c,
          c.name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: image}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: a container has no image
      expression: |
        object.spec.replicatedJobs.all(job, job.template.spec.template.spec.containers.all(c,
          c.?image.orValue('') != ''))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: restart-policy}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: a Job's pods may not have the restart policy Always
      expression: |
        object.spec.replicatedJobs.all(job,
          job.template.spec.template.spec.?restartPolicy.orValue('') != 'Always')
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: volume-mount}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: a mount names no volume
      expression: |
        object.spec.replicatedJobs.all(job, job.template.spec.template.spec.containers.all(c,
          c.?volumeMounts.orValue([]).all(mount,
            job.template.spec.template.spec.?volumes.orValue([]).exists(volume, volume.name == mount.name))))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: accelerator-limit}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: an accelerator needs a limit
      expression: |
        object.spec.replicatedJobs.all(job, job.template.spec.template.spec.containers.all(c,
          c.?resources.?requests.orValue({}).all(name, !name.contains('/') || name in c.resources.?limits.orValue({}))))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: request-above-limit}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: a request is above its limit
      expression: |
        object.spec.replicatedJobs.all(job, job.template.spec.template.spec.containers.all(c,
          c.?resources.?requests.orValue({}).all(name, !(name in c.resources.?limits.orValue({})) ||
            !quantity(string(c.resources.requests[name])).isGreaterThan(quantity(string(c.resources.limits[name]))))))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: required-label}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: the label team is required
      expression: |
        object.metadata.?labels.?team.hasValue()
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: max-pods}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: at most 20000 pods are allowed
      expression: |
        object.spec.replicatedJobs.map(job,
          int(job.?replicas.orValue(1)) * int(job.template.spec.?parallelism.orValue(1))).sum() <= 20000
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: max-gpus}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  validations:
    - message: at most 100000 GPUs are allowed
      expression: |
        object.spec.replicatedJobs.map(job,
          int(job.?replicas.orValue(1)) * int(job.template.spec.?parallelism.orValue(1)) *
          job.template.spec.template.spec.containers.map(c, int(c.?resources.?limits[?'nvidia.com/gpu'].orValue(0))).sum()
        ).sum() <= 100000
