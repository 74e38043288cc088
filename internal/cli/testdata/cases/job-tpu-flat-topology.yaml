# expect: deny spec.template.spec.nodeSelector
# A v5p topology has three numbers.
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        cloud.google.com/gke-tpu-accelerator: tpu-v5p-slice
        cloud.google.com/gke-tpu-topology: 4x4
      containers:
        - name: main
          image: example.com/train:1
          resources: {limits: {google.com/tpu: 4}}
