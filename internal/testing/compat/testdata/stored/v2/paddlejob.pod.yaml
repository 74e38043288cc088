apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["paddle"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:23Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-0f8f8ed172
    muster.dev/group: train-0f8f8ed172
    muster.dev/kind: PaddleJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-6f462317ac
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-27d47c7e64
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-6f462317ac
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: paddlejob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testeachkindfillsaslice-paddle-pkhpg
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: PaddleJob
    name: train
    uid: 93953dbb-3cc1-4df6-9ecc-94e2506ce4f4
  resourceVersion: "810"
  uid: caab7dd1-54bd-431a-b6e0-e9d57c1edee7
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-27d47c7e64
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
            - train-27d47c7e64
          - key: muster.dev/beside-8b3be16d3b
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-master-0.muster-02b3350519
    - name: JAX_COORDINATOR_ADDRESS
      value: train-master-0.muster-02b3350519:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-master-0.muster-02b3350519,train-worker-0.muster-02b3350519,train-worker-1.muster-02b3350519,train-worker-2.muster-02b3350519
    - name: TPU_NAME
      value: train-master-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-master-0.muster-02b3350519:8471,train-worker-0.muster-02b3350519:8471,train-worker-1.muster-02b3350519:8471,train-worker-2.muster-02b3350519:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
    - name: CLUSTER
      value: east
    - name: PYTHONUNBUFFERED
      value: "1"
    - name: PADDLE_JOB_ID
      value: train
    - name: PADDLE_NNODES
      value: "4"
    - name: PADDLE_MASTER
      value: train-master-0:36543
    - name: PADDLE_TRAINER_NUM
      value: "1"
    image: registry.example.com/train:1
    imagePullPolicy: IfNotPresent
    name: paddle
    ports:
    - containerPort: 36543
      name: master
      protocol: TCP
    resources:
      limits:
        google.com/tpu: "4"
      requests:
        google.com/tpu: "4"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qzjsq
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-paddle-pkhpg-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-paddle-pkhpg
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: OnFailure
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-02b3350519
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
  - name: kube-api-access-qzjsq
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
