apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-tfjob-w9npf"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","tfReplicaSpecs","Chief","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-tfjob-w9npf"},{"path":["spec","tfReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-tfjob-w9npf"},{"path":["spec","tfReplicaSpecs","Chief","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","tfReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:08:07Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-tfjob-w9npf
  resourceVersion: "919"
  uid: dd4ab8b1-5324-445b-92c3-7171880ed52a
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
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"chief","leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-tfjob-w9npf
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"worker","rankOffset":1,"leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-tfjob-w9npf
          schedulerName: scheduler-plugins-scheduler
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:08:08Z"
    lastUpdateTime: "2026-12-30T07:08:08Z"
    message: TFJob train is created.
    reason: TFJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:08:16Z"
    lastUpdateTime: "2026-12-30T07:08:16Z"
    message: TFJob testeachkindfillsaslice-tfjob-w9npf/train is running.
    reason: TFJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Chief:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-30T07:08:13Z"
