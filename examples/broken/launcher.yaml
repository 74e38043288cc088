# torchrun waits for four nodes, and there are three pods. They would start, hold 24 GPUs, and never train.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: pretrain
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          completions: 3
          parallelism: 3
          template:
            spec:
              containers:
                - name: trainer
                  image: registry.example.com/trainer:1.0
                  command:
                    - torchrun
                    - --nnodes=4
                    - --nproc-per-node=8
                    - --node-rank=$(JOB_COMPLETION_INDEX)
                    - --master-addr=pretrain-workers-0-0.pretrain
                    - train.py
                  resources:
                    limits: {nvidia.com/gpu: 8}
                  volumeMounts:
                    - {name: shm, mountPath: /dev/shm}
              volumes:
                - {name: shm, emptyDir: {medium: Memory}}
