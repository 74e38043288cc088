apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "3"
    muster.dev/plan: '{"v":2,"apiVersion":"batch/v1","kind":"CronJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:30Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-29453760-3-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 89fbe060-4171-4f80-bdaa-bcd07df91181
    batch.kubernetes.io/job-completion-index: "3"
    batch.kubernetes.io/job-name: train-29453760
    controller-uid: 89fbe060-4171-4f80-bdaa-bcd07df91181
    job-name: train-29453760
    muster.dev/exclusive: train-29453760-017008327f
    muster.dev/group: train-29453760-017008327f
    muster.dev/kind: CronJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-29453760-ee513f1415
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-29453760-110bc651af
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-29453760-ee513f1415
  name: train-29453760-3-jnc2t
  namespace: testeachkindfillsaslice-cronjo-mwdfk
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train-29453760
    uid: 89fbe060-4171-4f80-bdaa-bcd07df91181
  resourceVersion: "1114"
  uid: a4c6b1a9-2670-4ba5-bc96-c8cbea3204f2
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-29453760-110bc651af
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
            - train-29453760-110bc651af
          - key: muster.dev/beside-686c2f4f56
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-29453760-0.muster-48f65e3f34
    - name: JAX_COORDINATOR_ADDRESS
      value: train-29453760-0.muster-48f65e3f34:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-29453760-0.muster-48f65e3f34,train-29453760-1.muster-48f65e3f34,train-29453760-2.muster-48f65e3f34,train-29453760-3.muster-48f65e3f34
    - name: TPU_NAME
      value: train-29453760-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-29453760-0.muster-48f65e3f34:8471,train-29453760-1.muster-48f65e3f34:8471,train-29453760-2.muster-48f65e3f34:8471,train-29453760-3.muster-48f65e3f34:8471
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
      name: kube-api-access-tjfq9
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-29453760-3
  nodeName: testeachkindfillsaslice-cronjo-mwdfk-a-0
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-cronjo-mwdfk
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-48f65e3f34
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
  - name: kube-api-access-tjfq9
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
