# The submitter's template has no restartPolicy, so its Job is refused. The cluster starts, and sits idle.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: never-submitted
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
  submitterPodTemplate:
    spec:
      containers:
        - name: submit
          image: rayproject/ray:2.52.0
