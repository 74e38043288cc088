# Five pods without a gang, in a zone of four nodes. Four of them get a node, and keep it.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: stuck
  annotations: {muster.dev/gang: "false"}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          completions: 5
          parallelism: 5
          template:
            spec:
              nodeSelector: {topology.kubernetes.io/zone: zone-0}
              containers:
                - name: trainer
                  image: registry.example.com/trainer:1.0
                  resources:
                    limits: {nvidia.com/gpu: 8}
                  volumeMounts:
                    - {name: shm, mountPath: /dev/shm}
              volumes:
                - {name: shm, emptyDir: {medium: Memory}}
