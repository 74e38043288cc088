# expect: deny spec.replicatedJobs[0].template.spec.template.spec.containers[0].resources
# A device needs a limit, or the API server refuses the Job.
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
                  resources: {requests: {nvidia.com/gpu: 2}}
