apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"JAXJob","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["jax"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:19Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-cd5b498e7e
    muster.dev/group: train-cd5b498e7e
    muster.dev/kind: JAXJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-cc162f5156
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-b599015e1c
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-cc162f5156
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: jaxjob-controller
    training.kubeflow.org/replica-index: "3"
    training.kubeflow.org/replica-type: worker
  name: train-worker-3
  namespace: testeachkindfillsaslice-jaxjob-zkbbn
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: JAXJob
    name: train
    uid: 9bd03434-8fa0-4888-a8ce-c7422a37ddd5
  resourceVersion: "643"
  uid: 1583adc2-735b-4367-b4a1-ace34e0c0c91
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-b599015e1c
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
            - train-b599015e1c
          - key: muster.dev/beside-0b0eddfb18
            operator: DoesNotExist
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
      value: train-worker-0.muster-723c80fcec:8471,train-worker-1.muster-723c80fcec:8471,train-worker-2.muster-723c80fcec:8471,train-worker-3.muster-723c80fcec:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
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
      name: kube-api-access-84w4b
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-3
  nodeName: testeachkindfillsaslice-jaxjob-zkbbn-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-jaxjob-zkbbn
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
  - name: kube-api-access-84w4b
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
