apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-jobset-jbtdk"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","replicatedJobs","worker","template","spec","backoffLimit"],"value":1},{"path":["spec","replicatedJobs","worker","template","spec","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-jobset-jbtdk"},{"path":["spec","replicatedJobs","worker","template","spec","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-25T16:50:20Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-jobset-jbtdk
  resourceVersion: "3180"
  uid: 28a42d3f-da1c-40e7-b443-b59a34531eae
spec:
  network:
    enableDNSHostnames: true
    publishNotReadyAddresses: true
  replicatedJobs:
  - groupName: default
    name: worker
    replicas: 1
    template:
      metadata: {}
      spec:
        backoffLimit: 1
        completionMode: Indexed
        completions: 4
        parallelism: 4
        template:
          metadata:
            annotations:
              muster.dev/plan: '{"v":1,"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","role":"worker","leader":"worker","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
            labels:
              muster.dev/managed: "true"
          spec:
            containers:
            - image: registry.example.com/train:1
              name: main
              resources:
                limits:
                  google.com/tpu: "4"
            nodeSelector:
              cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
              cloud.google.com/gke-tpu-topology: 4x4
              e2e.test/namespace: testeachkindfillsaslice-jobset-jbtdk
            restartPolicy: OnFailure
            schedulerName: scheduler-plugins-scheduler
  startupPolicy:
    startupPolicyOrder: AnyOrder
  successPolicy:
    operator: All
status:
  replicatedJobsStatus:
  - active: 1
    failed: 0
    name: worker
    ready: 1
    succeeded: 0
    suspended: 0
  restarts: 0
