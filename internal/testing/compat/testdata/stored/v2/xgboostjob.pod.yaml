apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["xgboost"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:21Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-4e49492581
    muster.dev/group: train-4e49492581
    muster.dev/kind: XGBoostJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-c4848314ed
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-0e10fbbc2f
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-c4848314ed
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: xgboostjob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testeachkindfillsaslice-xgboos-f9s22
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XGBoostJob
    name: train
    uid: f0e825aa-2ee7-4da4-8735-532ba8cf10ff
  resourceVersion: "696"
  uid: f358f164-633e-4c86-ae17-cd9e272b0ab8
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-0e10fbbc2f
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
            - train-0e10fbbc2f
          - key: muster.dev/beside-0de3af30e1
            operator: DoesNotExist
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
      value: train-master-0.muster-c3a2cb2ee8:8471,train-worker-0.muster-c3a2cb2ee8:8471,train-worker-1.muster-c3a2cb2ee8:8471,train-worker-2.muster-c3a2cb2ee8:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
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
      name: kube-api-access-wbj8p
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-xgboos-f9s22-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-xgboos-f9s22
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
  - name: kube-api-access-wbj8p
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
