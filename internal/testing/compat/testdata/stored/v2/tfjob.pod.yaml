apiVersion: v1
kind: Pod
metadata:
  annotations:
    muster.dev/plan: '{"v":2,"apiVersion":"kubeflow.org/v1","kind":"TFJob","role":"worker","rankOffset":1,"leader":"chief","address":"service","gang":{"backend":"scheduler-plugins","scheduler":"scheduler-plugins-scheduler"},"tpu":{"slice":"tpu-v6e-slice/4x4","hosts":4,"exclusive":true,"workers":[{"role":"chief","pods":1,"ports":[8471]},{"role":"worker","pods":3,"ports":[8471]}]},"framework":{"name":"jax","groupSize":4},"pod":{"tolerations":[{"key":"reserved","operator":"Exists"},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":3600}],"env":[{"name":"CLUSTER","value":"east"}],"containers":["tensorflow"]},"heedEnvFrom":true}'
    muster.dev/tpu-hosts: "4"
    muster.dev/tpu-slice: tpu-v6e-slice/4x4
  creationTimestamp: "2026-12-30T07:05:22Z"
  generation: 1
  labels:
    muster.dev/exclusive: train-a940fa4bc2
    muster.dev/group: train-a940fa4bc2
    muster.dev/kind: TFJob
    muster.dev/managed: "true"
    muster.dev/pod-group: train-529715b481
    muster.dev/rank: "3"
    muster.dev/role: worker
    muster.dev/slice: train-7d1dee7a08
    muster.dev/workload: train
    scheduling.x-k8s.io/pod-group: train-529715b481
    training.kubeflow.org/job-name: train
    training.kubeflow.org/operator-name: tfjob-controller
    training.kubeflow.org/replica-index: "2"
    training.kubeflow.org/replica-type: worker
  name: train-worker-2
  namespace: testeachkindfillsaslice-tfjob-2gdtb
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: TFJob
    name: train
    uid: d3767773-c0f7-4b04-9944-cca9490c9725
  resourceVersion: "836"
  uid: 10a5e8ca-2c4e-4ac3-99ef-c43397ed4286
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            muster.dev/slice: train-7d1dee7a08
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
            - train-7d1dee7a08
          - key: muster.dev/beside-a01e53e44a
            operator: DoesNotExist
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
      value: train-chief-0.muster-2d1adb572a:8471,train-worker-0.muster-2d1adb572a:8471,train-worker-1.muster-2d1adb572a:8471,train-worker-2.muster-2d1adb572a:8471
    - name: TPU_PROCESS_PORT
      value: "8471"
    - name: CLUSTER
      value: east
    - name: TF_CONFIG
      value: '{"cluster":{"chief":["train-chief-0.testeachkindfillsaslice-tfjob-2gdtb.svc:2222"],"worker":["train-worker-0.testeachkindfillsaslice-tfjob-2gdtb.svc:2222","train-worker-1.testeachkindfillsaslice-tfjob-2gdtb.svc:2222","train-worker-2.testeachkindfillsaslice-tfjob-2gdtb.svc:2222"]},"task":{"type":"worker","index":2},"environment":"cloud"}'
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
      name: kube-api-access-mb7xg
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: testeachkindfillsaslice-tfjob-2gdtb-a-3
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    cloud.google.com/gke-tpu-topology: 4x4
    e2e.test/namespace: testeachkindfillsaslice-tfjob-2gdtb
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
  - name: kube-api-access-mb7xg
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
