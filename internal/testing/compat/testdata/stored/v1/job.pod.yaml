apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "3"
    muster.dev/plan: '{"v":1,"apiVersion":"batch/v1","kind":"Job","role":"worker","leader":"worker","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-25T16:48:27Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-3-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 08920d30-5390-41f3-ba4d-de9990fbc5e9
    batch.kubernetes.io/job-completion-index: "3"
    batch.kubernetes.io/job-name: train
    controller-uid: 08920d30-5390-41f3-ba4d-de9990fbc5e9
    job-name: train
    muster.dev/exclusive: train-d55e05f39b
    muster.dev/group: train-d55e05f39b
    muster.dev/kind: Job
    muster.dev/managed: "true"
    muster.dev/pod-group: train-1edbfdc1fe
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-ee93ff9693
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-1edbfdc1fe
  name: train-3-f2jqk
  namespace: testeachkindfillsaslice-job-t8gn4
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: 08920d30-5390-41f3-ba4d-de9990fbc5e9
  resourceVersion: "838"
  uid: 265f907c-3855-43f0-89e9-6f5b66748965
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-ee93ff9693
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
            - train-ee93ff9693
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
      name: kube-api-access-shzl5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-3
  nodeName: testeachkindfillsaslice-job-t8gn4-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-job-t8gn4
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
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-shzl5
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
