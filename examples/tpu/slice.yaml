# One v6e slice of four hosts. Muster makes the Job Indexed, gives it a headless Service,
# keeps it on one node pool, and sets the TPU variables.
apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
spec:
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
        cloud.google.com/gke-tpu-topology: 4x4
      containers:
        - name: train
          image: registry.example.com/team/train:1
          resources:
            limits: {google.com/tpu: 4}
