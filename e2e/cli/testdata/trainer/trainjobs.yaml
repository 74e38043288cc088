apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: bare}
spec:
  runtimeRef: {kind: TrainingRuntime, name: torch}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: torch
  annotations: {muster.dev/framework: torch, muster.dev/restart: group}
spec:
  runtimeRef: {kind: TrainingRuntime, name: torch}
  initializer:
    model: {storageUri: "s3://models/small", env: [{name: RETRIES, value: "3"}], secretRef: {name: token}}
  trainer:
    numNodes: 2
    image: trainer:2
    command: [torchrun, train.py]
    env: [{name: OWN, value: job}, {name: FIRST, value: job}]
    resourcesPerNode: {limits: {nvidia.com/gpu: 1}}
  runtimePatches:
    - manager: example.com/team
      trainingRuntimeSpec:
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  spec:
                    template:
                      metadata: {labels: {patched: "true"}}
                      spec:
                        containers:
                          - {name: node, volumeMounts: [{name: data, mountPath: /data}]}
                          - {name: logs, env: [{name: FORMAT, value: json}]}
                        volumes: [{name: data, emptyDir: {}}]
                        tolerations: [{key: patch, operator: Exists}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: tune}
spec:
  runtimeRef: {kind: TrainingRuntime, name: torchtune-llama3.2-1b}
  trainer: {command: [tune, run], args: ["model.lora_attn_modules=[q_proj]"], resourcesPerNode: {limits: {nvidia.com/gpu: 2}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: mpi}
spec:
  runtimeRef: {kind: TrainingRuntime, name: mpi}
  trainer: {numNodes: 3, command: [mpirun, train], env: [{name: OWN, value: job}], resourcesPerNode: {limits: {nvidia.com/gpu: 2}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: jax}
spec:
  runtimeRef: {kind: TrainingRuntime, name: jax}
  trainer: {env: [{name: OWN, value: job}]}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: xgboost}
spec:
  runtimeRef: {kind: TrainingRuntime, name: xgboost}
  trainer: {resourcesPerNode: {limits: {nvidia.com/gpu: 2}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: flux}
spec:
  runtimeRef: {kind: TrainingRuntime, name: flux}
  trainer: {numNodes: 2, command: [simulate], args: [--steps, "3"], env: [{name: FLUX_VIEW_IMAGE, value: "view:1"}]}
