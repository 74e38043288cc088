apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"JAXJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:08:10Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-38e663c567
    muster.dev/group: train-38e663c567
    muster.dev/kind: JAXJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-c65baedc56
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-96fa42c8a5
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-c65baedc56
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: jaxjob-controller
    training.kubeflow.org/replica-index: "3"
    training.kubeflow.org/replica-type: worker
  name: train-worker-3
  namespace: testeachkindfillsaslice-jaxjob-t87wt
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: JAXJob
    name: train
    uid: 0f4ced2a-fe40-455b-bd50-6da9e699183b
  resourceVersion: "765"
  uid: 34618c82-37ab-435e-907b-6ed3628fc789
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-96fa42c8a5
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
            - train-96fa42c8a5
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-worker-0.muster-723c80fcec
    - name: JAX_COORDINATOR_ADDRESS
      value: train-worker-0.muster-723c80fcec:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-worker-0.muster-723c80fcec,train-worker-1.muster-723c80fcec,train-worker-2.muster-723c80fcec,train-worker-3.muster-723c80fcec
    - name: TPU_NAME
      value: train-worker-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-worker-0.muster-723c80fcec:8476,train-worker-1.muster-723c80fcec:8476,train-worker-2.muster-723c80fcec:8476,train-worker-3.muster-723c80fcec:8476
    - name: TPU_PROCESS_PORT
      value: "8476"
    - name: CLUSTER
      value: east
    - name: PYTHONUNBUFFERED
      value: "1"
    - name: COORDINATOR_PORT
      value: "6666"
    - name: COORDINATOR_ADDRESS
      value: train-worker-0
    - name: NUM_PROCESSES
      value: "4"
    - name: PROCESS_ID
      value: "3"
    image: registry.example.com/train:1
    imagePullPolicy: IfNotPresent
    name: jax
    ports:
    - containerPort: 6666
      name: jaxjob-port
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
      name: kube-api-access-ddqv6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-3
  nodeName: testeachkindfillsaslice-jaxjob-t87wt-a-1
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-jaxjob-t87wt
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-723c80fcec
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
  - name: kube-api-access-ddqv6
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
