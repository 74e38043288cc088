apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v2beta1","kind":"MPIJob","role":"worker","rankOffset":1,"leader":"launcher","address":"subdomain","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"launcher","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["main"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:23Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-ece29b0115
    muster.dev/group: train-ece29b0115
    muster.dev/kind: MPIJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-98a3b707c0
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-4b536d204e
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-98a3b707c0
    training.kubeflow.org/job-name: train
    training.kubeflow.org/job-role: worker
    training.kubeflow.org/operator-name: mpi-operator
    training.kubeflow.org/replica-index: "2"
  name: train-worker-2
  namespace: testeachkindfillsaslice-mpijob-dp9qk
  ownerReferences:
  - apiVersion: kubeflow.org/v2beta1
    blockOwnerDeletion: true
    controller: true
    kind: MPIJob
    name: train
    uid: 641488f1-f74d-41c2-8601-0f2b9d0db61a
  resourceVersion: "820"
  uid: 892c6af9-1065-49bd-aed2-ad50def7ddf7
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-4b536d204e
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
            - train-4b536d204e
          - key: muster.dev/beside-459fa21359
            operator: DoesNotExist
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
      value: train-launcher.train:8471,train-worker-0.train:8471,train-worker-1.train:8471,train-worker-2.train:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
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
      name: kube-api-access-5qrqb
      readOnly: true
  dnsConfig:
    searches:
    - train.testeachkindfillsaslice-mpijob-dp9qk.svc.cluster.local
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-mpijob-dp9qk-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-mpijob-dp9qk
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
  - name: kube-api-access-5qrqb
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
