# The queues and priority classes of a stock install. The queues have no limit, and no quota.
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata: {name: default-parent-queue}
spec:
  resources: {cpu: &share {quota: 0, limit: -1, overQuotaWeight: 1}, gpu: *share, memory: *share}
---
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata: {name: default-queue}
spec:
  parentQueue: default-parent-queue
  resources: {cpu: &share {quota: 0, limit: -1, overQuotaWeight: 1}, gpu: *share, memory: *share}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: train}, value: 50}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: build-preemptible}, value: 75}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: build}, value: 100}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: inference}, value: 125}
