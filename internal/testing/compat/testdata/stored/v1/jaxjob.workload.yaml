apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-jaxjob-2zvmm"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","jaxReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-jaxjob-2zvmm"},{"path":["spec","jaxReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-25T16:49:51Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-jaxjob-2zvmm
  resourceVersion: "2519"
  uid: dfe609b0-e178-4d3c-9c29-35582d06610f
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 4
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"JAXJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            name: jax
            resources:
              limits:
                google.com/tpu: "4"
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-jaxjob-2zvmm
          schedulerName: scheduler-plugins-scheduler
  runPolicy:
    backoffLimit: 1
    suspend: false
status:
  conditions:
  - lastTransitionTime: "2026-12-25T16:49:52Z"
    lastUpdateTime: "2026-12-25T16:49:52Z"
    message: JAXJob train is created.
    reason: JAXJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-25T16:50:01Z"
    lastUpdateTime: "2026-12-25T16:50:01Z"
    message: JAXJob testeachkindfillsaslice-jaxjob-2zvmm/train is running.
    reason: JAXJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Worker:
      active: 4
      selector: training.kubeflow.org/job-name=train,training.kubeflow.org/operator-name=jaxjob-controller,training.kubeflow.org/replica-type=worker
  startTime: "2026-12-25T16:50:00Z"
