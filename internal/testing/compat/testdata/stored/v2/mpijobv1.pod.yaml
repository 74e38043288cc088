apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"MPIJob","role":"worker","rankOffset":1,"leader":"launcher","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"launcher","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:09Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-a5933a1256
    muster.dev/group: train-a5933a1256
    muster.dev/kind: MPIJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-9dd9ff1adb
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-b068116b7d
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-9dd9ff1adb
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: mpijob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testmpijobv1-slice-q4nl7
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: MPIJob
    name: train
    uid: d22b8852-bdf0-4bff-af14-7cfb6b1c9dbb
  resourceVersion: "389"
  uid: 42b81d3d-c555-44ee-95df-c8ce449d48d2
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-b068116b7d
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
            - train-b068116b7d
          - key: muster.dev/beside-7a6a41d932
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - args:
    - 365d
    command:
    - sleep
    env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-launcher.muster-20968adff1
    - name: JAX_COORDINATOR_ADDRESS
      value: train-launcher.muster-20968adff1:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-launcher.muster-20968adff1,train-worker-0.muster-20968adff1,train-worker-1.muster-20968adff1,train-worker-2.muster-20968adff1
    - name: TPU_NAME
      value: train-launcher
    - name: TPU_PROCESS_ADDRESSES
      value: train-launcher.muster-20968adff1:8471,train-worker-0.muster-20968adff1:8471,train-worker-1.muster-20968adff1:8471,train-worker-2.muster-20968adff1:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
    - name: CLUSTER
      value: east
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
    - mountPath: /etc/mpi
      name: mpi-job-config
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fdvnx
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testmpijobv1-slice-q4nl7-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testmpijobv1-slice-q4nl7
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-20968adff1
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
  - configMap:
      defaultMode: 420
      items:
      - key: kubexec.sh
        mode: 365
        path: kubexec.sh
      name: train-config
    name: mpi-job-config
  - name: kube-api-access-fdvnx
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
