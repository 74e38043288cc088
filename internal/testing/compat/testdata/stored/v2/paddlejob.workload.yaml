apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-paddle-pkhpg"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","paddleReplicaSpecs","Master","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-paddle-pkhpg"},{"path":["spec","paddleReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-paddle-pkhpg"},{"path":["spec","paddleReplicaSpecs","Master","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","paddleReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:18Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-paddle-pkhpg
  resourceVersion: "915"
  uid: 93953dbb-3cc1-4df6-9ecc-94e2506ce4f4
spec:
  paddleReplicaSpecs:
    Master:
      replicas: 1
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","role":"master","leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["paddle"]},"heedEnvFrom":true}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: paddle
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-paddle-pkhpg
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["paddle"]},"heedEnvFrom":true}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: paddle
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-paddle-pkhpg
          schedulerName: scheduler-plugins-scheduler
  runPolicy:
    backoffLimit: 1
    suspend: false
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:19Z"
    lastUpdateTime: "2026-12-30T07:05:19Z"
    message: PaddleJob train is created.
    reason: PaddleJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:05:26Z"
    lastUpdateTime: "2026-12-30T07:05:26Z"
    message: PaddleJob train is running.
    reason: PaddleJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Master:
      active: 1
      selector: training.kubeflow.org/job-name=train,training.kubeflow.org/operator-name=paddlejob-controller,training.kubeflow.org/replica-type=master
    Worker:
      active: 3
      selector: training.kubeflow.org/job-name=train,training.kubeflow.org/operator-name=paddlejob-controller,training.kubeflow.org/replica-type=worker
  startTime: "2026-12-30T07:05:24Z"
