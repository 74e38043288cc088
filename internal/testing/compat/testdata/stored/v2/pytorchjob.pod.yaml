apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"PyTorchJob","role":"worker","rankOffset":1,"leader":"master","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"master","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["pytorch"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:23Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-ed52e36cdd
    muster.dev/group: train-ed52e36cdd
    muster.dev/kind: PyTorchJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-de05b00103
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-3311d59501
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-de05b00103
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: pytorchjob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testeachkindfillsaslice-pytorc-jz64m
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: PyTorchJob
    name: train
    uid: d80918db-1b48-46a6-9935-430c2ac32a7f
  resourceVersion: "837"
  uid: 1e46810c-4e05-420b-bdb4-9ab2994225d2
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-3311d59501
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
            - train-3311d59501
          - key: muster.dev/beside-7e820c73b2
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-master-0.muster-311a83c1d9
    - name: JAX_COORDINATOR_ADDRESS
      value: train-master-0.muster-311a83c1d9:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-master-0.muster-311a83c1d9,train-worker-0.muster-311a83c1d9,train-worker-1.muster-311a83c1d9,train-worker-2.muster-311a83c1d9
    - name: TPU_NAME
      value: train-master-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-master-0.muster-311a83c1d9:8471,train-worker-0.muster-311a83c1d9:8471,train-worker-1.muster-311a83c1d9:8471,train-worker-2.muster-311a83c1d9:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
    - name: CLUSTER
      value: east
    - name: PYTHONUNBUFFERED
      value: "1"
    - name: MASTER_PORT
      value: "23456"
    - name: PET_MASTER_PORT
      value: "23456"
    - name: MASTER_ADDR
      value: train-master-0
    - name: PET_MASTER_ADDR
      value: train-master-0
    - name: WORLD_SIZE
      value: "4"
    - name: RANK
      value: "3"
    - name: PET_NODE_RANK
      value: "3"
    - name: PET_NPROC_PER_NODE
      value: auto
    - name: PET_NNODES
      value: "4"
    image: registry.example.com/train:1
    imagePullPolicy: IfNotPresent
    name: pytorch
    ports:
    - containerPort: 23456
      name: pytorchjob-port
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
      name: kube-api-access-cjd6t
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  initContainers:
  - command:
    - sh
    - -c
    - err=1;for i in $(seq 100); do if nslookup train-master-0; then err=0 && break;
      fi;echo waiting for master; sleep 2; done; exit $err
    env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-master-0.muster-311a83c1d9
    - name: JAX_COORDINATOR_ADDRESS
      value: train-master-0.muster-311a83c1d9:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    image: alpine:3.10
    imagePullPolicy: IfNotPresent
    name: init-pytorch
    resources:
      limits:
        cpu: 100m
        memory: 20Mi
      requests:
        cpu: 50m
        memory: 10Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-cjd6t
      readOnly: true
  nodeName: testeachkindfillsaslice-pytorc-jz64m-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-pytorc-jz64m
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: OnFailure
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-311a83c1d9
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
  - name: kube-api-access-cjd6t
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
