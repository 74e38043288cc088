apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-master}
spec:
  pytorchReplicaSpecs:
    Master: {replicas: 1, template: {spec: {$pytorch}}}
    Worker: {replicas: 2, restartPolicy: ExitCode, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-processes}
spec:
  nprocPerNode: "4"
  pytorchReplicaSpecs:
    Master: {replicas: 1, template: {spec: {$pytorch}}}
    Worker: {replicas: 1, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-workers}
spec:
  pytorchReplicaSpecs:
    Worker: {replicas: 2, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-elastic}
spec:
  elasticPolicy: {}
  pytorchReplicaSpecs:
    Worker: {replicas: 2, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-rendezvous}
spec:
  elasticPolicy:
    {minReplicas: 1, maxReplicas: 3, maxRestarts: 5, nProcPerNode: 2, rdzvBackend: etcd, rdzvHost: etcd, rdzvPort: 2379,
     rdzvId: run, rdzvConf: [{key: timeout, value: "60"}, {key: protocol, value: http}]}
  pytorchReplicaSpecs:
    Worker: {replicas: 2, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-standalone}
spec:
  elasticPolicy: {standalone: true, maxReplicas: 2}
  pytorchReplicaSpecs:
    Master: {replicas: 1, template: {spec: {$pytorch}}}
    Worker: {replicas: 1, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: torch-port}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template: {spec: {containers: [{name: pytorch, image: "trainer:1", ports: [{name: pytorchjob-port, containerPort: 29500}]}]}}
    Worker: {replicas: 1, template: {spec: {$pytorch}}}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: tf-chief}
spec:
  tfReplicaSpecs:
    Chief: {replicas: 1, template: {spec: {$tensorflow}}}
    PS: {replicas: 1, template: {spec: {$tensorflow}}}
    Worker: {replicas: 1, template: {spec: {$tensorflow}}}
    Evaluator: {replicas: 1, template: {spec: {$tensorflow}}}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: tf-servers}
spec:
  tfReplicaSpecs:
    PS: {replicas: 1, template: {spec: {$tensorflow}}}
    Worker: {replicas: 2, template: {spec: {$tensorflow}}}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: tf-alone}
spec:
  tfReplicaSpecs:
    Worker: {replicas: 1, template: {spec: {$tensorflow}}}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: tf-dynamic}
spec:
  enableDynamicWorker: true
  tfReplicaSpecs:
    Chief: {replicas: 1, template: {spec: {$tensorflow}}}
    PS: {replicas: 2, template: {spec: {$tensorflow}}}
    Worker: {replicas: 2, template: {spec: {$tensorflow}}}
---
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: paddle-collective}
spec:
  paddleReplicaSpecs:
    Worker: {replicas: 2, template: {spec: {$paddle}}}
---
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: paddle-servers}
spec:
  paddleReplicaSpecs:
    Master: {replicas: 2, template: {spec: {$paddle}}}
    Worker: {replicas: 1, template: {spec: {$paddle}}}
---
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: xgboost-workers}
spec:
  xgbReplicaSpecs:
    Master: {replicas: 1, template: {spec: {$xgboost}}}
    Worker: {replicas: 2, template: {spec: {$xgboost}}}
---
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: xgboost-alone}
spec:
  xgbReplicaSpecs:
    Master: {replicas: 1, template: {spec: {$xgboost}}}
---
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: jax}
spec:
  jaxReplicaSpecs:
    Worker: {replicas: 2, template: {spec: {$jax}}}
