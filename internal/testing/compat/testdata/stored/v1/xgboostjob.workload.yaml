apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-xgboos-sfmsj"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","xgbReplicaSpecs","Master","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-xgboos-sfmsj"},{"path":["spec","xgbReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-xgboos-sfmsj"},{"path":["spec","xgbReplicaSpecs","Master","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","xgbReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-25T16:50:10Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-xgboos-sfmsj
  resourceVersion: "2981"
  uid: cd3ed557-bcc9-4454-bc62-7cca5228d649
spec:
  runPolicy:
    backoffLimit: 1
    suspend: false
  xgbReplicaSpecs:
    Master:
      replicas: 1
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"master","leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: xgboost
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-xgboos-sfmsj
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: xgboost
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-xgboos-sfmsj
          schedulerName: scheduler-plugins-scheduler
status:
  conditions:
  - lastTransitionTime: "2026-12-25T16:50:11Z"
    lastUpdateTime: "2026-12-25T16:50:11Z"
    message: XGBoostJob train is created.
    reason: XGBoostJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-25T16:50:18Z"
    lastUpdateTime: "2026-12-25T16:50:18Z"
    message: XGBoostJob train is running.
    reason: XGBoostJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Master:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-25T16:50:16Z"
