apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata:
  creationTimestamp: "2026-12-30T07:05:14Z"
  generation: 1
  name: testdefaultsreachpods-job-p9zjw
  resourceVersion: "480"
  uid: 0f53b04b-a920-4a67-b10c-fb670c699308
spec:
  container:
    downwardEnv: true
    env:
    - name: A
      value: theirs
    - name: B
      value: theirs
    imagePullPolicy: Always
    requestsEqualLimits: true
    resources:
      requests:
        memory: 1Gi
    volumeMounts:
    - mountPath: /data
      name: data
  job:
    activeDeadlineSeconds: 3600
    backoffLimit: 1
    ttlSecondsAfterFinished: 600
  match:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: testdefaultsreachpods-job-p9zjw
  pod:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            topologyKey: zone
          weight: 1
    annotations:
      note: theirs
    enableServiceLinks: false
    imagePullSecrets:
    - name: theirs
    initContainers:
    - image: git
      name: fetch
      resources: {}
    labels:
      team: theirs
      tier: theirs
    nodeSelector:
      kubernetes.io/hostname: plain
    priorityClassName: training
    serviceAccountName: jobs
    tolerations:
    - key: gpu
      operator: Exists
    volumes:
    - hostPath:
        path: /data
      name: data
    - emptyDir: {}
      name: shared
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:05:14Z"
    message: ""
    observedGeneration: 1
    reason: InForce
    status: "True"
    type: Ready
