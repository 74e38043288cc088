apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-tfjob-6vv9m"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","tfReplicaSpecs","Chief","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-tfjob-6vv9m"},{"path":["spec","tfReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-tfjob-6vv9m"},{"path":["spec","tfReplicaSpecs","Chief","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","tfReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-25T16:50:09Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-tfjob-6vv9m
  resourceVersion: "2895"
  uid: a4684dba-f290-4593-bcd2-32e2a4c4e390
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
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"chief","leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-tfjob-6vv9m
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"worker","rankOffset":1,"leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-tfjob-6vv9m
          schedulerName: scheduler-plugins-scheduler
status:
  conditions:
  - lastTransitionTime: "2026-12-25T16:50:10Z"
    lastUpdateTime: "2026-12-25T16:50:10Z"
    message: TFJob train is created.
    reason: TFJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-25T16:50:18Z"
    lastUpdateTime: "2026-12-25T16:50:18Z"
    message: TFJob testeachkindfillsaslice-tfjob-6vv9m/train is running.
    reason: TFJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Chief:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-25T16:50:16Z"
