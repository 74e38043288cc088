# One application on a head and a worker. The image stands for your own, with the module ranker.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: ranker
spec:
  serveConfigV2: |
    applications:
      - name: default
        import_path: ranker:app
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: example.com/ranker:1.0
    workerGroupSpecs:
      - groupName: serve
        replicas: 1
        template:
          spec:
            containers:
              - name: ray
                image: example.com/ranker:1.0
