apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: fixed}
spec:
  headGroupSpec:
    rayStartParams: {port: "6380", num-cpus: "0", include-dashboard: "false", disable-usage-stats: "true", verbose: "false"}
    labels: {zone: a}
    template: {metadata: {labels: {app.kubernetes.io/name: mine}}, spec: {$main}}
  workerGroupSpecs:
    - {groupName: Small, replicas: 5, maxReplicas: 2, resources: {CPU: "2", licence: "1.5"}, template: {spec: {$main}}}
    - {groupName: head, minReplicas: 1, rayStartParams: {plasma-directory: /own}, template: {spec: {$main}}}
    - {groupName: wide, replicas: 2, numOfHosts: 2, template: {spec: {$main}}}
    - groupName: own
      replicas: 1
      template:
        spec:
          containers:
            - {name: main, image: "trainer:1", command: [pip, install], args: [torch], resources: {limits: {cpu: 1500m, memory: 1Gi, google.com/tpu: 1}}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: scaled, annotations: {ray.io/overwrite-container-cmd: "true"}}
spec:
  rayVersion: 2.55.0
  enableInTreeAutoscaling: true
  autoscalerOptions: {version: v2, env: [{name: OWN, value: first}], volumeMounts: [{name: own, mountPath: /own}]}
  authOptions: {mode: token}
  gcsFaultToleranceOptions: {redisAddress: redis, redisPassword: {value: secret}}
  headGroupSpec: {headService: {metadata: {name: door}}, template: {spec: {$main}}}
  workerGroupSpecs: [{groupName: work, replicas: 2, minReplicas: 1, template: {spec: {$main}}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: submitted}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    rayVersion: 2.52.0
    authOptions: {mode: token}
    headGroupSpec: {template: {spec: {$main}}}
    workerGroupSpecs: [{groupName: work, replicas: 1, template: {spec: {$main}}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: templated}
spec:
  entrypoint: python train.py
  jobId: mine
  rayClusterSpec: {headGroupSpec: {template: {spec: {$main}}}}
  submitterPodTemplate: {spec: {restartPolicy: Never, containers: [{name: submit, image: "submit:1", command: [submit]}]}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: sidecar}
spec:
  entrypoint: python train.py
  submissionMode: SidecarMode
  rayClusterSpec: {enableInTreeAutoscaling: true, headGroupSpec: {template: {spec: {$main}}}}
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: served}
spec:
  rayClusterConfig:
    rayVersion: 2.53.0
    headGroupSpec: {template: {spec: {$main}}}
    workerGroupSpecs: [{groupName: work, replicas: 1, template: {spec: {$main}}}]
