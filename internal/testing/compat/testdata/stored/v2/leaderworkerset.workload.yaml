apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  annotations:
    muster.dev/framework: jax
    muster.dev/plan: '{"v":2,"defaults":{"gang":{"backend":"scheduler-plugins"},"job":{"backoffLimit":1},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"nodeSelector":{"e2e.test/namespace":"testeachkindfillsaslice-leader-9qwpg"}},"container":{"env":[{"name":"CLUSTER","value":"east"}]}},"added":[{"path":["spec","leaderWorkerTemplate","leaderTemplate","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-leader-9qwpg"},{"path":["spec","leaderWorkerTemplate","workerTemplate","spec","nodeSelector","e2e.test/namespace"],"value":"testeachkindfillsaslice-leader-9qwpg"},{"path":["spec","leaderWorkerTemplate","leaderTemplate","spec","schedulerName"],"value":"scheduler-plugins-scheduler"},{"path":["spec","leaderWorkerTemplate","workerTemplate","spec","schedulerName"],"value":"scheduler-plugins-scheduler"}]}'
  creationTimestamp: "2026-12-30T07:05:27Z"
  generation: 1
  labels:
    muster.dev/managed: "true"
  name: train
  namespace: testeachkindfillsaslice-leader-9qwpg
  resourceVersion: "1177"
  uid: 540fbc37-d28b-4fba-871e-18bd5907a773
spec:
  leaderWorkerTemplate:
    leaderTemplate:
      metadata:
        annotations:
          muster.dev/plan: '{"v":2,"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","role":"leader","leader":"leader","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true},"framework":{"name":"jax"},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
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
          e2e.test/namespace: testeachkindfillsaslice-leader-9qwpg
        schedulerName: scheduler-plugins-scheduler
    restartPolicy: RecreateGroupOnPodRestart
    size: 4
    workerTemplate:
      metadata:
        annotations:
          muster.dev/plan: '{"v":2,"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","role":"worker","leader":"leader","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true},"framework":{"name":"jax"},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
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
          e2e.test/namespace: testeachkindfillsaslice-leader-9qwpg
        schedulerName: scheduler-plugins-scheduler
  networkConfig:
    subdomainPolicy: Shared
  replicas: 1
  rolloutStrategy:
    rollingUpdateConfiguration:
      maxSurge: 0
      maxUnavailable: 1
      partition: 0
    type: RollingUpdate
  startupPolicy: LeaderCreated
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:32Z"
    message: Replicas are progressing
    observedGeneration: 1
    reason: GroupsProgressing
    status: "False"
    type: Progressing
  - lastTransitionTime: "2026-12-30T07:05:32Z"
    message: All replicas are ready
    observedGeneration: 1
    reason: AllGroupsReady
    status: "True"
    type: Available
  hpaPodSelector: leaderworkerset.sigs.k8s.io/name=train,leaderworkerset.sigs.k8s.io/worker-index=0
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
