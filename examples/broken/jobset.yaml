# GPUs need a limit, not just a request. The JobSet would be stored, and never get a pod.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: no-limit
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          completions: 4
          parallelism: 4
          template:
            spec:
              containers:
                - name: trainer
                  image: busybox:1.37
                  resources:
                    requests: {nvidia.com/gpu: 1}
