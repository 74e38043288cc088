apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-xgboos-b6bsf"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","xgbReplicaSpecs","Master","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-xgboos-b6bsf"},{"path":["spec","xgbReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-xgboos-b6bsf"},{"path":["spec","xgbReplicaSpecs","Master","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","xgbReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:08:07Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-xgboos-b6bsf
  resourceVersion: "771"
  uid: d88c9921-ca0c-467a-aff7-eedb0d89dfaf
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
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"master","leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-xgboos-b6bsf
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-xgboos-b6bsf
          schedulerName: scheduler-plugins-scheduler
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:08:07Z"
    lastUpdateTime: "2026-12-30T07:08:07Z"
    message: XGBoostJob train is created.
    reason: XGBoostJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:08:13Z"
    lastUpdateTime: "2026-12-30T07:08:13Z"
    message: XGBoostJob train is running.
    reason: XGBoostJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Master:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-30T07:08:12Z"
