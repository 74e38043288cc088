# expect: deny metadata.name
# The coordinator's label has the name in it twice, and passes 63 characters.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: protein-folding-ablation-run-12}
spec:
  coordinator: {replicatedJob: ranks}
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
