apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v2beta1","kind":"MPIJob","role":"worker","rankOffset":1,"leader":"launcher","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"launcher","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-25T16:50:16Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-a8c06e4aa7
    muster.dev/group: train-a8c06e4aa7
    muster.dev/kind: MPIJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-98a3b707c0
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-b90a4bc515
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-98a3b707c0
    training.kubeflow.org/job-name: train
    training.kubeflow.org/job-role: worker
    training.kubeflow.org/operator-name: mpi-operator
    training.kubeflow.org/replica-index: "2"
  name: train-worker-2
  namespace: testeachkindfillsaslice-mpijob-wjfn9
  ownerReferences:
  - apiVersion: kubeflow.org/v2beta1
    blockOwnerDeletion: true
    controller: true
    kind: MPIJob
    name: train
    uid: d9b40d02-6294-497f-bceb-8abbc3bae7f0
  resourceVersion: "2904"
  uid: b14aea7c-e279-47d7-b232-e786c7bd52ab
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-b90a4bc515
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
            - train-b90a4bc515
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
      name: kube-api-access-nlvbr
      readOnly: true
  dnsConfig:
    searches:
    - train.testeachkindfillsaslice-mpijob-wjfn9.svc.cluster.local
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-mpijob-wjfn9-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-mpijob-wjfn9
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
    tolerationSeconds: 300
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
  - name: kube-api-access-nlvbr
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
