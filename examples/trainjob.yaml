# Four nodes with 8 GPUs each, from the runtime that comes with Kubeflow Trainer.
# To check all of it without a cluster, pass runtimes/torch-distributed.yaml too.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: train
spec:
  runtimeRef: {name: torch-distributed}
  trainer:
    numNodes: 4
    image: busybox:1.37
    command: [sh, -c, 'echo "node $PET_NODE_RANK of $PET_NNODES follows $PET_MASTER_ADDR"']
    resourcesPerNode:
      limits: {nvidia.com/gpu: "8"}
  runtimePatches:
    - manager: example.com/shared-memory
      trainingRuntimeSpec:
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  spec:
                    template:
                      spec:
                        containers:
                          - name: node
                            volumeMounts:
                              - {name: shm, mountPath: /dev/shm}
                        volumes:
                          - name: shm
                            emptyDir: {medium: Memory}
