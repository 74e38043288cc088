apiVersion: v1
kind: Pod
metadata:
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: train-0
    leaderworkerset.sigs.k8s.io/leader-requests-tpus: "true"
    leaderworkerset.sigs.k8s.io/size: "4"
    muster.dev/plan: '{"v":2,"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","role":"worker","leader":"leader","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true},"framework":{"name":"jax"},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:30Z"
  generateName: train-0-
  generation: 1
  labels:
    apps.kubernetes.io/pod-index: "3"
    controller-revision-hash: train-0-686b757df9
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: dbf4374d344b075e7082c5589712e4b36f63fc2d
    leaderworkerset.sigs.k8s.io/name: train
    leaderworkerset.sigs.k8s.io/template-revision-hash: 7cb58c4689
    leaderworkerset.sigs.k8s.io/worker-index: "3"
    muster.dev/exclusive: train-0-055f3cb2d9
    muster.dev/group: train-0-055f3cb2d9
    muster.dev/kind: LeaderWorkerSet
    muster.dev/managed: "true"
    muster.dev/pod-group: train-0-b32b3dcad3
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-0-32a1a3d634
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-0-b32b3dcad3
    statefulset.kubernetes.io/pod-name: train-0-3
  name: train-0-3
  namespace: testeachkindfillsaslice-leader-9qwpg
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: train-0
    uid: db1dbc6f-cdd9-46ec-b0b6-fa6153db89fa
  resourceVersion: "1129"
  uid: d78a2eb0-20a4-46f5-be19-49493152285e
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-0-32a1a3d634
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
            - train-0-32a1a3d634
          - key: muster.dev/beside-b442264bb1
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-0.train
    - name: JAX_COORDINATOR_ADDRESS
      value: train-0.train:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: CLUSTER
      value: east
    - name: LWS_LEADER_ADDRESS
      value: train-0.train.testeachkindfillsaslice-leader-9qwpg
    - name: LWS_GROUP_SIZE
      value: "4"
    - name: LWS_WORKER_INDEX
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-0.train,train-0-1.train,train-0-2.train,train-0-3.train
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_NAME
      value: train-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-0.train:8476,train-0-1.train:8476,train-0-2.train:8476,train-0-3.train:8476
    - name: TPU_PROCESS_PORT
      value: "8476"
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
      name: kube-api-access-vsvbx
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-0-3
  nodeName: testeachkindfillsaslice-leader-9qwpg-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-leader-9qwpg
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: train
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
  - name: kube-api-access-vsvbx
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
