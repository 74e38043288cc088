# expect: allow
# A replicated job of no replicas does not keep the others from running.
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
    - name: profiler
      replicas: 0
      template:
        spec:
          parallelism: 1
          completions: 1
          template:
            spec:
              containers:
                - name: main
                  image: example.com/train:1
