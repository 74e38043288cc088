# What KAI's operator writes for the default shard. The scheduler's built-in list lacks podaffinity, and has another order.
actions: allocate, consolidation, reclaim, preempt, stalegangeviction
tiers:
- plugins:
  - name: predicates
  - name: proportion
  - name: priority
  - name: nodeavailability
  - name: resourcetype
  - name: podaffinity
  - name: elastic
  - name: kubeflow
  - name: ray
  - name: subgrouporder
  - name: taskorder
  - name: nominatednode
  - name: dynamicresources
  - name: minruntime
  - name: topology
  - name: snapshot
  - name: sg-nodelocalgreedy
  - name: sg-multinodegang
  - name: gpupack
  - {name: nodeplacement, arguments: {cpu: binpack, gpu: binpack}}
  - name: gpusharingorder
  - name: backgroundpods
