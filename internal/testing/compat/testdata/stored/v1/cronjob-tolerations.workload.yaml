apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-cronjo-hf9hx"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","jobTemplate","metadata","annotations","muster.dev/framework"],"value":"jax"},{"path":["spec","jobTemplate","spec","backoffLimit"],"value":1},{"path":["spec","jobTemplate","spec","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-cronjo-hf9hx"},{"path":["spec","jobTemplate","spec","completionMode"],"value":"Indexed"},{"path":["spec","jobTemplate","spec","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler","serverDefault":"default-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:08:18Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-cronjo-hf9hx
  resourceVersion: "981"
  uid: 98f0a99c-d390-4163-a9c9-8df463ea077e
spec:
  concurrencyPolicy: Allow
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata:
      annotations:
        muster.dev/framework: jax
      labels:
        muster.dev/managed: "true"
    spec:
      backoffLimit: 1
      completionMode: Indexed
      completions: 4
      parallelism: 4
      template:
        metadata:
          annotations:
            muster.dev/plan: '{"v":1,"apiVersion":"batch/v1","kind":"CronJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
          labels:
            muster.dev/managed: "true"
        spec:
          containers:
          - image: registry.example.com/train:1
            imagePullPolicy: IfNotPresent
            name: main
            resources:
              limits:
                google.com/tpu: "4"
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
            e2e.test/namespace: testeachkindfillsaslice-cronjo-hf9hx
          restartPolicy: Never
          schedulerName: scheduler-plugins-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  schedule: 0 0 1 1 *
  successfulJobsHistoryLimit: 3
  suspend: false
status:
  active:
  - apiVersion: batch/v1
    kind: Job
    name: train-29453760
    namespace: testeachkindfillsaslice-cronjo-hf9hx
    resourceVersion: "978"
    uid: 4ac0eff2-afdb-4275-bfb5-fb504484577d
  lastScheduleTime: "2026-01-01T00:00:00Z"
