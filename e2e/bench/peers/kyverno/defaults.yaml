# Five of Muster's defaults, for JobSet alone.
apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata: {name: ttl}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          has(object.spec.ttlSecondsAfterFinished) ? [] :
            [JSONPatch{op: 'add', path: '/spec/ttlSecondsAfterFinished', value: 3600}]
---
apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata: {name: backoff-limit}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          object.spec.replicatedJobs.transformList(i, job, !has(job.template.spec.backoffLimit),
            JSONPatch{op: 'add', path: '/spec/replicatedJobs/' + string(i) + '/template/spec/backoffLimit', value: 2})
---
apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata: {name: service-links}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          object.spec.replicatedJobs.transformList(i, job, !has(job.template.spec.template.spec.enableServiceLinks),
            JSONPatch{op: 'add', path: '/spec/replicatedJobs/' + string(i) + '/template/spec/template/spec/enableServiceLinks', value: false})
---
apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata: {name: node-pool}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          object.spec.replicatedJobs.transformList(i, job, !has(job.template.spec.template.spec.nodeSelector),
            JSONPatch{op: 'add', path: '/spec/replicatedJobs/' + string(i) + '/template/spec/template/spec/nodeSelector', value: {'example.com/pool': 'training'}})
---
apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata: {name: pull-policy}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets], operations: [CREATE, UPDATE]}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          object.spec.replicatedJobs.transformList(i, job,
            job.template.spec.template.spec.containers.transformList(k, c, !has(c.imagePullPolicy), JSONPatch{
              op: 'add', value: 'Always',
              path: '/spec/replicatedJobs/' + string(i) + '/template/spec/template/spec/containers/' + string(k) + '/imagePullPolicy'
            })).flatten()
