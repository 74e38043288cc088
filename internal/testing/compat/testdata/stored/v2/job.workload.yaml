apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-job-p5ddp"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","backoffLimit"],"value":1,"serverDefault":6},{"path":["spec","template","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-job-p5ddp"},{"path":["spec","completionMode"],"value":"Indexed","serverDefault":"NonIndexed"},{"path":["spec","template","spec","schedulerName"],"value":"scheduler-plugins-scheduler","serverDefault":"default-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:16Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-job-p5ddp
  resourceVersion: "664"
  uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
spec:
  backoffLimit: 1
  completionMode: Indexed
  completions: 4
  manualSelector: false
  parallelism: 4
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
  suspend: false
  template:
    metadata:
      annotations:
        muster.dev/plan: '{"v":2,"apiVersion":"batch/v1","kind":"Job","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
      labels:
        batch.kubernetes.io/controller-uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
        batch.kubernetes.io/job-name: train
        controller-uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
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
        e2e.test/namespace: testeachkindfillsaslice-job-p5ddp
      restartPolicy: Never
      schedulerName: scheduler-plugins-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 4
  ready: 4
  startTime: "2026-12-30T07:05:17Z"
  terminating: 0
  uncountedTerminatedPods: {}
