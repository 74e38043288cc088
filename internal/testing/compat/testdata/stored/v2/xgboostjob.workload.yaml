apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-xgboos-f9s22"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","xgbReplicaSpecs","Master","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-xgboos-f9s22"},{"path":["spec","xgbReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-xgboos-f9s22"},{"path":["spec","xgbReplicaSpecs","Master","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","xgbReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:17Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-xgboos-f9s22
  resourceVersion: "754"
  uid: f0e825aa-2ee7-4da4-8735-532ba8cf10ff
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
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"master","leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["xgboost"]},"heedEnvFrom":true}'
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
            e2e.test/namespace: testeachkindfillsaslice-xgboos-f9s22
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["xgboost"]},"heedEnvFrom":true}'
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
            e2e.test/namespace: testeachkindfillsaslice-xgboos-f9s22
          schedulerName: scheduler-plugins-scheduler
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:18Z"
    lastUpdateTime: "2026-12-30T07:05:18Z"
    message: XGBoostJob train is created.
    reason: XGBoostJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:05:22Z"
    lastUpdateTime: "2026-12-30T07:05:22Z"
    message: XGBoostJob train is running.
    reason: XGBoostJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Master:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-30T07:05:22Z"
