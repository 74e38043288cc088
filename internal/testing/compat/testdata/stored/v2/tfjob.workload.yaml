apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-tfjob-2gdtb"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","tfReplicaSpecs","Chief","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-tfjob-2gdtb"},{"path":["spec","tfReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-tfjob-2gdtb"},{"path":["spec","tfReplicaSpecs","Chief","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","tfReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:18Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-tfjob-2gdtb
  resourceVersion: "908"
  uid: d3767773-c0f7-4b04-9944-cca9490c9725
spec:
  runPolicy:
    backoffLimit: 1
    suspend: false
  tfReplicaSpecs:
    Chief:
      replicas: 1
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"chief","leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["tensorflow"]},"heedEnvFrom":true}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: tensorflow
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-tfjob-2gdtb
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"worker","rankOffset":1,"leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["tensorflow"]},"heedEnvFrom":true}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: tensorflow
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-tfjob-2gdtb
          schedulerName: scheduler-plugins-scheduler
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:19Z"
    lastUpdateTime: "2026-12-30T07:05:19Z"
    message: TFJob train is created.
    reason: TFJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:05:26Z"
    lastUpdateTime: "2026-12-30T07:05:26Z"
    message: TFJob testeachkindfillsaslice-tfjob-2gdtb/train is running.
    reason: TFJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Chief:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-30T07:05:23Z"
