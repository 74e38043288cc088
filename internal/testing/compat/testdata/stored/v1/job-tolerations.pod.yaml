apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "3"
    muster.dev/plan: '{"v":1,"apiVersion":"batch/v1","kind":"Job","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:08:09Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-3-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
    batch.kubernetes.io/job-completion-index: "3"
    batch.kubernetes.io/job-name: train
    controller-uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
    job-name: train
    muster.dev/exclusive: train-6bed7d36bb
    muster.dev/group: train-6bed7d36bb
    muster.dev/kind: Job
    muster.dev/managed: "true"
    muster.dev/pod-group: train-eb2a45816c
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-388bc99f9d
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-eb2a45816c
  name: train-3-f7jxs
  namespace: testeachkindfillsaslice-job-84jdp
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: e7b560d5-75bb-4999-985a-dd8075fb7eea
  resourceVersion: "660"
  uid: 8ed3a07b-b2e7-4535-84c4-97e9902c8ca0
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-388bc99f9d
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
            - train-388bc99f9d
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
      value: train-0.muster-c2edefa5a2:8476,train-1.muster-c2edefa5a2:8476,train-2.muster-c2edefa5a2:8476,train-3.muster-c2edefa5a2:8476
    - name: TPU_PROCESS_PORT
      value: "8476"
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
      name: kube-api-access-2gmcd
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-3
  nodeName: testeachkindfillsaslice-job-84jdp-a-2
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-job-84jdp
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
  - name: kube-api-access-2gmcd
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
