# Only the last role asks for a zone for each of its Jobs: of KAI on the Job template, and of Volcano on the pods.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: zoned}
spec:
  replicatedJobs:
    - name: logger
      template:
        spec:
          template:
            spec:
              containers: [{name: log, image: example.com/log:1, resources: {requests: {cpu: 100m}}}]
    - name: ring
      replicas: 2
      template:
        metadata:
          annotations:
            kai.scheduler/topology: zones
            kai.scheduler/topology-required-placement: topology.kubernetes.io/zone
        spec:
          completions: 4
          parallelism: 4
          template:
            metadata:
              annotations:
                volcano.sh/network-topology-highest-tier: "1"
                volcano.sh/network-topology-mode: hard
            spec:
              containers: [{name: train, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 5}}}]
