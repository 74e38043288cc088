apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
namespace: kueue-system
webhook: {host: 127.0.0.1, port: $WEBHOOK_PORT, certDir: "$CERT_DIR"}
leaderElection: {leaderElect: false}
metrics: {bindAddress: "0"}
health: {healthProbeBindAddress: "0"}
clientConnection: {qps: 500, burst: 1000}
# The visibility server would listen on every interface.
featureGates: {VisibilityOnDemand: false}
# Kueue waits for the CRD of a kind that is not installed.
integrations:
  frameworks:
  - batch/job
  - jobset.x-k8s.io/jobset
  - kubeflow.org/jaxjob
  - kubeflow.org/mpijob
  - kubeflow.org/paddlejob
  - kubeflow.org/pytorchjob
  - kubeflow.org/tfjob
  - kubeflow.org/xgboostjob
  - leaderworkerset.x-k8s.io/leaderworkerset
  - pod
  - ray.io/raycluster
  - ray.io/rayjob
  - statefulset
  - trainer.kubeflow.org/trainjob
