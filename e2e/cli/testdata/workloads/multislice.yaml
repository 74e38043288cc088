apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: multislice
  annotations: {muster.dev/framework: jax}
spec:
  replicatedJobs:
    - name: slice
      replicas: 2
      template:
        spec:
          completions: 2
          parallelism: 2
          template:
            spec:
              nodeSelector:
                cloud.google.com/gke-tpu-accelerator: tpu-v5p-slice
                cloud.google.com/gke-tpu-topology: 2x2x2
              containers:
                - name: main
                  image: trainer:1
                  resources: {limits: {google.com/tpu: 4}}
