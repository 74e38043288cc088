apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-jaxjob-t87wt"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","jaxReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-jaxjob-t87wt"},{"path":["spec","jaxReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:08:07Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-jaxjob-t87wt
  resourceVersion: "800"
  uid: 0f4ced2a-fe40-455b-bd50-6da9e699183b
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 4
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"JAXJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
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
            e2e.test/namespace: testeachkindfillsaslice-jaxjob-t87wt
          schedulerName: scheduler-plugins-scheduler
  runPolicy:
    backoffLimit: 1
    suspend: false
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:08:07Z"
    lastUpdateTime: "2026-12-30T07:08:07Z"
    message: JAXJob train is created.
    reason: JAXJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:08:14Z"
    lastUpdateTime: "2026-12-30T07:08:14Z"
    message: JAXJob testeachkindfillsaslice-jaxjob-t87wt/train is running.
    reason: JAXJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Worker:
      active: 4
      selector: training.kubeflow.org/job-name=train,training.kubeflow.org/operator-name=jaxjob-controller,training.kubeflow.org/replica-type=worker
  startTime: "2026-12-30T07:08:11Z"
