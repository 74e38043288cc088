apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-jaxjob-zkbbn"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","runPolicy","backoffLimit"],"value":1},{"path":["spec","jaxReplicaSpecs","Worker","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-jaxjob-zkbbn"},{"path":["spec","jaxReplicaSpecs","Worker","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:17Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-jaxjob-zkbbn
  resourceVersion: "734"
  uid: 9bd03434-8fa0-4888-a8ce-c7422a37ddd5
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 4
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"JAXJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["jax"]},"heedEnvFrom":true}'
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
            e2e.test/namespace: testeachkindfillsaslice-jaxjob-zkbbn
          schedulerName: scheduler-plugins-scheduler
  runPolicy:
    backoffLimit: 1
    suspend: false
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:17Z"
    lastUpdateTime: "2026-12-30T07:05:17Z"
    message: JAXJob train is created.
    reason: JAXJobCreated
    status: "True"
    type: Created
  - lastTransitionTime: "2026-12-30T07:05:22Z"
    lastUpdateTime: "2026-12-30T07:05:22Z"
    message: JAXJob testeachkindfillsaslice-jaxjob-zkbbn/train is running.
    reason: JAXJobRunning
    status: "True"
    type: Running
  replicaStatuses:
    Worker:
      active: 4
      selector: training.kubeflow.org/job-name=train,training.kubeflow.org/operator-name=jaxjob-controller,training.kubeflow.org/replica-type=worker
  startTime: "2026-12-30T07:05:21Z"
