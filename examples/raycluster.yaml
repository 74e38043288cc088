# A head, and from one to four workers as Ray's autoscaler sees fit. The gang is the head and one worker.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: notebook
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.52.0
  workerGroupSpecs:
    - groupName: gpu
      replicas: 2
      minReplicas: 1
      maxReplicas: 4
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.52.0-gpu
              resources:
                limits:
                  nvidia.com/gpu: 1
