# expect: deny spec.replicatedJobs[0].template.spec
# The slice has four hosts, and two pods would wait for the others.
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
              nodeSelector:
                cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
                cloud.google.com/gke-tpu-topology: 4x4
              containers:
                - name: main
                  image: example.com/train:1
                  resources: {limits: {google.com/tpu: 4}}
