apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: platform}
spec:
  match:
    namespaceSelector: {matchLabels: {e2e.test/policy: platform}}
  gang: {timeoutSeconds: 300, disruptionBudget: true}
  job: {backoffLimit: 1, activeDeadlineSeconds: 86400}
  pod:
    labels: {team: research}
    annotations: {example.com/cost-centre: "42"}
    tolerations: [{key: gpu, operator: Exists}]
    nodeSelector: {pool: batch}
    imagePullSecrets: [{name: registry}]
    enableServiceLinks: false
    sharedMemory: true
    volumes: [{name: datasets, hostPath: {path: /mnt/datasets}}]
    initContainers: [{name: prefetch, image: "busybox:1.37"}]
  container:
    imagePullPolicy: Always
    resources: {limits: {cpu: 100m, memory: 64Mi}}
    requestsEqualLimits: true
    env: [{name: CLUSTER, value: east}]
    volumeMounts: [{name: datasets, mountPath: /datasets}]
    downwardEnv: true
