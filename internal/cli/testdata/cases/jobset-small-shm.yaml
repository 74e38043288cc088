# expect: warn spec.replicatedJobs[0].template.spec.template.spec
# GPUs in one pod talk through /dev/shm, which has 64 MiB unless a volume is mounted there.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
    - name: ranks
      replicas: 1
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            spec:
              containers:
                - name: main
                  image: example.com/train:1
                  resources: {limits: {nvidia.com/gpu: 4}}
