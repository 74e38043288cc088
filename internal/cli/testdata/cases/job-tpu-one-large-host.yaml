# expect: allow
# This slice also comes as a single host with all eight chips.
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
        cloud.google.com/gke-tpu-topology: 2x4
      containers:
        - name: main
          image: example.com/train:1
          resources: {limits: {google.com/tpu: 8}}
