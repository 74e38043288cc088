apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-jobset-c2t27"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","replicatedJobs","worker","template","spec","backoffLimit"],"value":1},{"path":["spec","replicatedJobs","worker","template","spec","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-jobset-c2t27"},{"path":["spec","replicatedJobs","worker","template","spec","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:08:10Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-jobset-c2t27
  resourceVersion: "839"
  uid: 5b4ec751-9602-4994-b3c0-60cdd5fb5832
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
              muster.dev/plan: '{"v":1,"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","role":"worker","leader":"worker","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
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
              e2e.test/namespace: testeachkindfillsaslice-jobset-c2t27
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
    ready: 0
    succeeded: 0
    suspended: 0
  restarts: 0
