# The minimum is above the maximum. KubeRay says so in an Event, and creates no pod.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: empty-range
spec:
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.52.0
  workerGroupSpecs:
    - groupName: cpu
      minReplicas: 4
      maxReplicas: 2
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.52.0
