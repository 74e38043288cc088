apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":1,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-job-84jdp"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","backoffLimit"],"value":1,"serverDefault":6},{"path":["spec","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-job-84jdp"},{"path":["spec","completionMode"],"value":"Indexed","serverDefault":"NonIndexed"},{"path":["spec","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler","serverDefault":"default-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:08:07Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-job-84jdp
  resourceVersion: "688"
  uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
spec:
  backoffLimit: 1
  completionMode: Indexed
  completions: 4
  manualSelector: false
  parallelism: 4
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
  suspend: false
  template:
    metadata:
      annotations:
        muster.dev/plan: '{"v":1,"apiVersion":"batch/v1","kind":"Job","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
      labels:
        batch.kubernetes.io/controller-uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
        batch.kubernetes.io/job-name: train
        controller-uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
        job-name: train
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
        e2e.test/namespace: testeachkindfillsaslice-job-84jdp
      restartPolicy: Never
      schedulerName: scheduler-plugins-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 4
  ready: 4
  startTime: "2026-12-30T07:08:07Z"
  terminating: 0
  uncountedTerminatedPods: {}
