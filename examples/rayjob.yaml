# A head and two workers start together. Once they are ready, KubeRay submits the entrypoint from a Job.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: tune
spec:
  entrypoint: python tune.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.52.0
    workerGroupSpecs:
      - groupName: gpu
        replicas: 2
        template:
          spec:
            containers:
              - name: ray
                image: rayproject/ray:2.52.0-gpu
                resources:
                  limits:
                    nvidia.com/gpu: 1
