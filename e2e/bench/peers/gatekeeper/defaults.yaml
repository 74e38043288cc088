# Five of Muster's defaults, for JobSet alone.
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: ttl}
spec:
  applyTo: [{groups: [jobset.x-k8s.io], versions: [v1alpha2], kinds: [JobSet]}]
  location: &path spec.ttlSecondsAfterFinished
  parameters:
    pathTests: [{subPath: *path, condition: MustNotExist}]
    assign: {value: 3600}
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: backoff-limit}
spec:
  applyTo: [{groups: [jobset.x-k8s.io], versions: [v1alpha2], kinds: [JobSet]}]
  location: &path spec.replicatedJobs[name:*].template.spec.backoffLimit
  parameters:
    pathTests: [{subPath: *path, condition: MustNotExist}]
    assign: {value: 2}
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: service-links}
spec:
  applyTo: [{groups: [jobset.x-k8s.io], versions: [v1alpha2], kinds: [JobSet]}]
  location: &path spec.replicatedJobs[name:*].template.spec.template.spec.enableServiceLinks
  parameters:
    pathTests: [{subPath: *path, condition: MustNotExist}]
    assign: {value: false}
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: node-pool}
spec:
  applyTo: [{groups: [jobset.x-k8s.io], versions: [v1alpha2], kinds: [JobSet]}]
  location: &path spec.replicatedJobs[name:*].template.spec.template.spec.nodeSelector."example.com/pool"
  parameters:
    pathTests: [{subPath: *path, condition: MustNotExist}]
    assign: {value: training}
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: pull-policy}
spec:
  applyTo: [{groups: [jobset.x-k8s.io], versions: [v1alpha2], kinds: [JobSet]}]
  location: &path spec.replicatedJobs[name:*].template.spec.template.spec.containers[name:*].imagePullPolicy
  parameters:
    pathTests: [{subPath: *path, condition: MustNotExist}]
    assign: {value: Always}
