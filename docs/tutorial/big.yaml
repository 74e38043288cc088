# Needs 14 of the local cluster's 16 nodes.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: big
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          completions: 14
          parallelism: 14
          template:
            spec:
              containers:
                - name: trainer
                  image: registry.example.com/trainer:1.0
                  resources:
                    limits: {nvidia.com/gpu: 8}
                  volumeMounts:
                    - {name: shm, mountPath: /dev/shm}
              volumes:
                - {name: shm, emptyDir: {medium: Memory}}
