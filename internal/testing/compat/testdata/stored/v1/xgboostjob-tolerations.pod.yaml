apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:08:11Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-ca27fe4141
    muster.dev/group: train-ca27fe4141
    muster.dev/kind: XGBoostJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-9f82233fbe
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-69ce0169a1
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-9f82233fbe
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: xgboostjob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testeachkindfillsaslice-xgboos-b6bsf
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XGBoostJob
    name: train
    uid: d88c9921-ca0c-467a-aff7-eedb0d89dfaf
  resourceVersion: "736"
  uid: f460f01a-83ea-4d66-b49f-9bf7a13f906a
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-69ce0169a1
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
            - train-69ce0169a1
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-master-0.muster-c3a2cb2ee8
    - name: JAX_COORDINATOR_ADDRESS
      value: train-master-0.muster-c3a2cb2ee8:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-master-0.muster-c3a2cb2ee8,train-worker-0.muster-c3a2cb2ee8,train-worker-1.muster-c3a2cb2ee8,train-worker-2.muster-c3a2cb2ee8
    - name: TPU_NAME
      value: train-master-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-master-0.muster-c3a2cb2ee8:8476,train-worker-0.muster-c3a2cb2ee8:8476,train-worker-1.muster-c3a2cb2ee8:8476,train-worker-2.muster-c3a2cb2ee8:8476
    - name: TPU_PROCESS_PORT
      value: "8476"
    - name: CLUSTER
      value: east
    - name: MASTER_PORT
      value: "9999"
    - name: MASTER_ADDR
      value: train-master-0
    - name: WORLD_SIZE
      value: "4"
    - name: RANK
      value: "3"
    - name: PYTHONUNBUFFERED
      value: "1"
    - name: WORKER_PORT
      value: "9999"
    - name: WORKER_ADDRS
      value: train-worker-0,train-worker-1,train-worker-2
    image: registry.example.com/train:1
    imagePullPolicy: IfNotPresent
    name: xgboost
    ports:
    - containerPort: 9999
      name: xgboostjob-port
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
      name: kube-api-access-86gmw
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-xgboos-b6bsf-a-0
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-xgboos-b6bsf
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-c3a2cb2ee8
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
  - name: kube-api-access-86gmw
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
