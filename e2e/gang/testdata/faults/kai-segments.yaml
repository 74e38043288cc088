# Each pair of pods must share a zone. No zone holds all four, and the group as a whole names no level.
apiVersion: kai.scheduler/v1alpha1
kind: Topology
metadata: {name: datacenter}
spec:
  levels: [{nodeLabel: topology.kubernetes.io/zone}]
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: pairs}
spec:
  leaderWorkerTemplate:
    size: 4
    subGroupPolicy: {subGroupSize: 2}
    workerTemplate:
      metadata:
        annotations:
          kai.scheduler/segment-topology-required-placement: topology.kubernetes.io/zone
          kai.scheduler/topology: datacenter
      spec:
        containers: [{name: serve, image: example.com/serve:1, resources: {limits: {nvidia.com/gpu: 8}}}]
