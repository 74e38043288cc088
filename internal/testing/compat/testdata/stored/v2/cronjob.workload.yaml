apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-cronjo-mwdfk"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","jobTemplate","metadata","annotations","muster.dev/framework"],"value":"jax"},{"path":["spec","jobTemplate","spec","backoffLimit"],"value":1},{"path":["spec","jobTemplate","spec","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-cronjo-mwdfk"},{"path":["spec","jobTemplate","spec","completionMode"],"value":"Indexed"},{"path":["spec","jobTemplate","spec","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler","serverDefault":"default-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:28Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-cronjo-mwdfk
  resourceVersion: "982"
  uid: a1799675-8b2d-4563-a49f-3ececf722dd2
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
            muster.dev/plan: '{"v":2,"apiVersion":"batch/v1","kind":"CronJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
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
            e2e.test/namespace: testeachkindfillsaslice-cronjo-mwdfk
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
    namespace: testeachkindfillsaslice-cronjo-mwdfk
    resourceVersion: "976"
    uid: 89fbe060-4171-4f80-bdaa-bcd07df91181
  lastScheduleTime: "2026-01-01T00:00:00Z"
