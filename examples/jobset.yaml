# Four workers with 8 GPUs each. With a gang back end, all four are bound together or none is.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          # JobSet defaults completionMode and restartPolicy on creation only, so a file that
          # leaves them out cannot be applied a second time.
          completionMode: Indexed
          completions: 4
          parallelism: 4
          template:
            spec:
              restartPolicy: OnFailure
              containers:
                - name: trainer
                  image: busybox:1.37
                  command: [sh, -c, 'echo "rank $MUSTER_RANK follows $MUSTER_LEADER_ADDRESS"']
                  resources:
                    limits: {nvidia.com/gpu: "8"}
                  volumeMounts:
                    - {name: shm, mountPath: /dev/shm}
              volumes:
                - name: shm
                  emptyDir: {medium: Memory}
