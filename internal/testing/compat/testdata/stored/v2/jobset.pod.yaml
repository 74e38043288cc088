apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "3"
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: 7bc40808ad6822bc0f6a8d76a1997c94330568a1
    jobset.sigs.k8s.io/jobset-name: train
    jobset.sigs.k8s.io/jobset-uid: f45fc6c5-aa93-4ff2-a1a6-a3fa3dda406b
    jobset.sigs.k8s.io/replicatedjob-name: worker
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
    muster.dev/plan: '{"v":2,"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","role":"worker","leader":"worker","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"worker","pods":4,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:30Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-worker-0-3-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 1a26c9ab-08e0-4621-a455-2d908c5131ba
    batch.kubernetes.io/job-completion-index: "3"
    batch.kubernetes.io/job-name: train-worker-0
    controller-uid: 1a26c9ab-08e0-4621-a455-2d908c5131ba
    job-name: train-worker-0
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: 7bc40808ad6822bc0f6a8d76a1997c94330568a1
    jobset.sigs.k8s.io/jobset-name: train
    jobset.sigs.k8s.io/jobset-uid: f45fc6c5-aa93-4ff2-a1a6-a3fa3dda406b
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: worker
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
    muster.dev/exclusive: train-worker-0-583442a3d9
    muster.dev/group: train-worker-0-583442a3d9
    muster.dev/kind: JobSet
    muster.dev/managed: "true"
    muster.dev/pod-group: train-b68cd485b4
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-worker-0-fb724b609e
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-b68cd485b4
  name: train-worker-0-3-2c6ll
  namespace: testeachkindfillsaslice-jobset-f9vt2
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train-worker-0
    uid: 1a26c9ab-08e0-4621-a455-2d908c5131ba
  resourceVersion: "1095"
  uid: aeba70c3-3410-4850-b9f9-a121e44f3d14
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-worker-0-fb724b609e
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
            - train-worker-0-fb724b609e
          - key: muster.dev/beside-fa47cd4751
            operator: DoesNotExist
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-worker-0-0.train
    - name: JAX_COORDINATOR_ADDRESS
      value: train-worker-0-0.train:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-worker-0-0.train,train-worker-0-1.train,train-worker-0-2.train,train-worker-0-3.train
    - name: TPU_NAME
      value: train-worker-0-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-worker-0-0.train:8471,train-worker-0-1.train:8471,train-worker-0-2.train:8471,train-worker-0-3.train:8471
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
      name: kube-api-access-vjfcr
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-0-3
  nodeName: testeachkindfillsaslice-jobset-f9vt2-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-jobset-f9vt2
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: OnFailure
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
  - name: kube-api-access-vjfcr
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
