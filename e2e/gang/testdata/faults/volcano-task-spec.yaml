# Pods of one role that need different zones, two to a zone. Volcano remembers a refused node for a whole task.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: three-islands
  annotations: {muster.dev/exclusive-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
    - name: island
      replicas: 3
      template:
        spec:
          completions: 2
          parallelism: 2
          template:
            spec:
              containers: [{name: train, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 8}}}]
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: three-together
  annotations: {muster.dev/same-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
    - name: island
      replicas: 3
      template:
        spec:
          completions: 2
          parallelism: 2
          template:
            spec:
              containers: [{name: train, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 8}}}]
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: jobsets-own
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
    - name: island
      replicas: 3
      template:
        spec:
          completions: 2
          parallelism: 2
          template:
            spec:
              containers: [{name: train, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 8}}}]
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: three-subgroups
  annotations: {leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology: topology.kubernetes.io/zone}
spec:
  leaderWorkerTemplate:
    subGroupPolicy: {subGroupSize: 2}
    size: 6
    workerTemplate:
      spec:
        containers: [{name: serve, image: example.com/serve:1, resources: {limits: {nvidia.com/gpu: 8}}}]
