apiVersion: kubeflow.org/v1
kind: MPIJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testmpijobv1-slice-q4nl7"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","mpiReplicaSpecs","Launcher","template","spec","nodeSelector","e2e.test/namespace"],"value":"testmpijobv1-slice-q4nl7"},{"path":["spec","mpiReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testmpijobv1-slice-q4nl7"},{"path":["spec","mpiReplicaSpecs","Launcher","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","mpiReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:08Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testmpijobv1-slice-q4nl7
  resourceVersion: "406"
  uid: d22b8852-bdf0-4bff-af14-7cfb6b1c9dbb
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"MPIJob","role":"launcher","leader":"launcher","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"launcher","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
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
            e2e.test/namespace: testmpijobv1-slice-q4nl7
          schedulerName: scheduler-plugins-scheduler
    Worker:
      replicas: 3
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"MPIJob","role":"worker","rankOffset":1,"leader":"launcher","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"launcher","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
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
            e2e.test/namespace: testmpijobv1-slice-q4nl7
          schedulerName: scheduler-plugins-scheduler
  runPolicy:
    backoffLimit: 1
    suspend: false
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:08Z"
    lastUpdateTime: "2026-12-30T07:05:08Z"
    message: MPIJob train is created.
    reason: MPIJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:05:10Z"
    lastUpdateTime: "2026-12-30T07:05:10Z"
    message: MPIJob train is running.
    reason: MPIJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Launcher:
      active: 1
    Worker:
      active: 3
  startTime: "2026-12-30T07:05:09Z"
