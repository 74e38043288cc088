# A TPU cluster of one generation: users name only the chips and the topology.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata:
  name: tpu-cluster
spec:
  match:
    namespaceSelector:
      matchLabels: {platform: tpu}
    usesAccelerators: true
  gang:
    backend: scheduler-plugins
  job:
    backoffLimit: 0
  pod:
    nodeSelector:
      cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
    tolerations:
      - {key: google.com/tpu, operator: Exists, effect: NoSchedule}
  limits:
    maxResources: {google.com/tpu: 1024}
