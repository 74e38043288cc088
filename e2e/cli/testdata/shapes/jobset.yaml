apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: set-coordinator}
spec:
  coordinator: {replicatedJob: driver}
  network: {subdomain: peers}
  replicatedJobs:
    - {name: driver, groupName: control, template: {spec: {completions: 1, template: {spec: {$main}}}}}
    - {name: workers, replicas: 2, template: {spec: {completions: 2, parallelism: 2, template: {spec: {$main}}}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: set-unnamed}
spec:
  network: {enableDNSHostnames: false}
  replicatedJobs:
    - {name: workers, template: {spec: {completionMode: NonIndexed, parallelism: 2, template: {spec: {$main}}}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: set-nodes
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: pool, alpha.jobset.sigs.k8s.io/node-selector: "true"}
spec:
  replicatedJobs:
    - {name: workers, template: {spec: {template: {spec: {$main}}}}}
