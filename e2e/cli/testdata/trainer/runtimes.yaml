# One runtime for each thing that Trainer's controller does in its own way.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: torch}
spec:
  mlPolicy:
    torch: {envInjection: {targets: [{jobName: node, containerNames: [setup]}]}}
  template:
    spec:
      replicatedJobs:
        - name: model-initializer
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: model-initializer}}
            spec:
              template:
                spec:
                  containers:
                    - {name: model-initializer, image: "fetch:1", env: [{name: STORAGE_URI, value: "hf://a/b"}], volumeMounts: [{name: initializer, mountPath: /workspace}]}
                  volumes: [{name: initializer, emptyDir: {}}]
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec:
              template:
                spec:
                  initContainers: [{name: setup, image: "setup:1"}]
                  containers:
                    - {name: logs, image: "logs:1", env: [{name: LEVEL, value: info}]}
                    - name: node
                      image: trainer:1
                      args: [--from-runtime]
                      env: [{name: FIRST, value: runtime}, {name: SECOND, value: runtime}]
                      ports: [{containerPort: 80}, {name: metrics, containerPort: 9090}]
                      resources: {requests: {cpu: 1500m}, limits: {memory: 1Gi}}
                      volumeMounts: [{name: own, mountPath: /own}]
                  volumes: [{name: own, emptyDir: {}}]
                  tolerations: [{key: runtime, operator: Exists}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: torchtune-llama3.2-1b}
spec:
  mlPolicy: {torch: {}}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: {spec: {containers: [{name: node, image: "tune:1", command: [tune, run, other, output_dir=/out]}]}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: mpi}
spec:
  mlPolicy: {mpi: {runLauncherAsNode: true}}
  template:
    spec:
      replicatedJobs:
        - name: node
          template: {spec: {template: {spec: {containers: [{name: node, image: "mpi:1", command: [sshd, -De]}]}}}}
        - name: launcher
          dependsOn: [{name: node, status: Ready}]
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: {spec: {containers: [{name: node, image: "mpi:1"}]}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: jax}
spec:
  mlPolicy: {numNodes: 2, jax: {}}
  podGroupPolicy: {coscheduling: {}}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: {spec: {containers: [{name: node, image: "jax:1"}]}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: xgboost}
spec:
  mlPolicy: {numNodes: 2, xgboost: {}}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: {spec: {containers: [{name: node, image: "xgboost:1"}]}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: flux}
spec:
  mlPolicy: {numNodes: 2, flux: {}}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: {spec: {containers: [{name: node, image: "flux:1"}]}}}
