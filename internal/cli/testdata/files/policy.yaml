apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: batch}
spec:
  job: {backoffLimit: 0}
  container:
    env: [{name: CLUSTER, value: east}]
---
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: research}
spec:
  priority: 10
  match:
    namespaceSelector: {matchLabels: {tier: research}}
  job: {backoffLimit: 3}
  pod:
    labels: {team: research}
