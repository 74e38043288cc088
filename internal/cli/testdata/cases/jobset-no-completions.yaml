# expect: deny spec.replicatedJobs[0].template.spec.completions
# JobSet makes the Job Indexed, and that needs completions.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
    - name: ranks
      replicas: 1
      template:
        spec:
          parallelism: 3
          template:
            spec:
              containers:
                - name: main
                  image: example.com/train:1
