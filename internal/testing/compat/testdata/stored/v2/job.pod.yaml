apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "3"
    muster.dev/plan: '{"v":2,"apiVersion":"batch/v1","kind":"Job","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:18Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-3-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
    batch.kubernetes.io/job-completion-index: "3"
    batch.kubernetes.io/job-name: train
    controller-uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
    job-name: train
    muster.dev/exclusive: train-afb849cd90
    muster.dev/group: train-afb849cd90
    muster.dev/kind: Job
    muster.dev/managed: "true"
    muster.dev/pod-group: train-fec3e8073c
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-d2fadd5051
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-fec3e8073c
  name: train-3-zjxg6
  namespace: testeachkindfillsaslice-job-p5ddp
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: 7e6f7258-b3be-4de3-8a4f-2afb1fc691ba
  resourceVersion: "595"
  uid: 5c4ea428-f58b-4923-8376-f440704618a4
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-d2fadd5051
        topologyKey: cloud.google.com/gke-nodepool
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: muster.dev/slice
            operator: Exists
          - key: muster.dev/slice
            operator: NotIn
            values:
            - train-d2fadd5051
          - key: muster.dev/beside-ecfb8d4395
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-0.muster-c2edefa5a2
    - name: JAX_COORDINATOR_ADDRESS
      value: train-0.muster-c2edefa5a2:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-0.muster-c2edefa5a2,train-1.muster-c2edefa5a2,train-2.muster-c2edefa5a2,train-3.muster-c2edefa5a2
    - name: TPU_NAME
      value: train-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-0.muster-c2edefa5a2:8471,train-1.muster-c2edefa5a2:8471,train-2.muster-c2edefa5a2:8471,train-3.muster-c2edefa5a2:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
    - name: CLUSTER
      value: east
    - name: JOB_COMPLETION_INDEX
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['batch.kubernetes.io/job-completion-index']
    image: registry.example.com/train:1
    imagePullPolicy: IfNotPresent
    name: main
    resources:
      limits:
        google.com/tpu: "4"
      requests:
        google.com/tpu: "4"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-9hcpb
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-3
  nodeName: testeachkindfillsaslice-job-p5ddp-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-job-p5ddp
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-c2edefa5a2
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 3600
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  - key: reserved
    operator: Exists
  volumes:
  - name: kube-api-access-9hcpb
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status: {}
