apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v2beta1","kind":"MPIJob","role":"worker","rankOffset":1,"leader":"launcher","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"launcher","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:08:12Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-3c191846e4
    muster.dev/group: train-3c191846e4
    muster.dev/kind: MPIJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-98a3b707c0
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-42acee7654
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-98a3b707c0
    training.kubeflow.org/job-name: train
    training.kubeflow.org/job-role: worker
    training.kubeflow.org/operator-name: mpi-operator
    training.kubeflow.org/replica-index: "2"
  name: train-worker-2
  namespace: testeachkindfillsaslice-mpijob-p76k5
  ownerReferences:
  - apiVersion: kubeflow.org/v2beta1
    blockOwnerDeletion: true
    controller: true
    kind: MPIJob
    name: train
    uid: b57e8262-87c8-4388-a764-719f97a46bf0
  resourceVersion: "873"
  uid: fed8cf9d-4c63-426c-86ba-97939ef01c19
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-42acee7654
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
            - train-42acee7654
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - command:
    - /usr/sbin/sshd
    - -De
    env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-launcher.train
    - name: JAX_COORDINATOR_ADDRESS
      value: train-launcher.train:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-launcher.train,train-worker-0.train,train-worker-1.train,train-worker-2.train
    - name: TPU_NAME
      value: train-launcher
    - name: TPU_PROCESS_ADDRESSES
      value: train-launcher.train:8476,train-worker-0.train:8476,train-worker-1.train:8476,train-worker-2.train:8476
    - name: TPU_PROCESS_PORT
      value: "8476"
    - name: CLUSTER
      value: east
    - name: K_MPI_JOB_ROLE
      value: worker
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
    - mountPath: /root/.ssh
      name: ssh-auth
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-t97hc
      readOnly: true
  dnsConfig:
    searches:
    - train.testeachkindfillsaslice-mpijob-p76k5.svc.cluster.local
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-mpijob-p76k5-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-mpijob-p76k5
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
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
  - name: ssh-auth
    secret:
      defaultMode: 384
      items:
      - key: ssh-privatekey
        path: id_rsa
      - key: ssh-publickey
        path: id_rsa.pub
      - key: ssh-publickey
        path: authorized_keys
      secretName: train-ssh
  - name: kube-api-access-t97hc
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
