apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"worker","rankOffset":1,"leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8476]},{"role":"worker","pods":3,"ports":[8476]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}]}}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:08:11Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-339dff712c
    muster.dev/group: train-339dff712c
    muster.dev/kind: TFJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-56ff180086
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-b6a81a32a7
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-56ff180086
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: tfjob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testeachkindfillsaslice-tfjob-w9npf
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: TFJob
    name: train
    uid: dd4ab8b1-5324-445b-92c3-7171880ed52a
  resourceVersion: "841"
  uid: 40b9bd2a-458f-414f-85d9-4e144c3fba5f
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-b6a81a32a7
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
            - train-b6a81a32a7
        namespaceSelector: {}
        topologyKey: cloud.google.com/gke-nodepool
  containers:
  - env:
    - name: MUSTER_RANK
      value: "3"
    - name: MUSTER_LEADER_ADDRESS
      value: train-chief-0.muster-2d1adb572a
    - name: JAX_COORDINATOR_ADDRESS
      value: train-chief-0.muster-2d1adb572a:8482
    - name: JAX_NUM_PROCESSES
      value: "4"
    - name: JAX_PROCESS_ID
      value: "3"
    - name: TPU_WORKER_ID
      value: "3"
    - name: TPU_WORKER_HOSTNAMES
      value: train-chief-0.muster-2d1adb572a,train-worker-0.muster-2d1adb572a,train-worker-1.muster-2d1adb572a,train-worker-2.muster-2d1adb572a
    - name: TPU_NAME
      value: train-chief-0
    - name: TPU_PROCESS_ADDRESSES
      value: train-chief-0.muster-2d1adb572a:8476,train-worker-0.muster-2d1adb572a:8476,train-worker-1.muster-2d1adb572a:8476,train-worker-2.muster-2d1adb572a:8476
    - name: TPU_PROCESS_PORT
      value: "8476"
    - name: CLUSTER
      value: east
    - name: TF_CONFIG
      value: '{"cluster":{"chief":["train-chief-0.testeachkindfillsaslice-tfjob-w9npf.svc:2222"],"worker":["train-worker-0.testeachkindfillsaslice-tfjob-w9npf.svc:2222","train-worker-1.testeachkindfillsaslice-tfjob-w9npf.svc:2222","train-worker-2.testeachkindfillsaslice-tfjob-w9npf.svc:2222"]},"task":{"type":"worker","index":2},"environment":"cloud"}'
    image: registry.example.com/train:1
    imagePullPolicy: IfNotPresent
    name: tensorflow
    ports:
    - containerPort: 2222
      name: tfjob-port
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
      name: kube-api-access-f4gjq
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-tfjob-w9npf-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-tfjob-w9npf
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: scheduler-plugins-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: muster-2d1adb572a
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
  - name: kube-api-access-f4gjq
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
