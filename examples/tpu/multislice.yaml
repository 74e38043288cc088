# Two v6e slices of two hosts each, beside a Job without chips. One failure restarts them all.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: pretrain
  annotations:
    muster.dev/restart: group
spec:
  replicatedJobs:
    - name: loader
      template:
        spec:
          template:
            spec:
              containers:
                - name: load
                  image: registry.example.com/team/load:1
    - name: slice
      replicas: 2
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            spec:
              nodeSelector:
                cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
                cloud.google.com/gke-tpu-topology: 2x4
              containers:
                - name: train
                  image: registry.example.com/team/train:1
                  resources:
                    limits: {google.com/tpu: 4}
