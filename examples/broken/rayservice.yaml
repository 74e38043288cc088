# The head lists ports, and none is named dashboard. The cluster starts, and KubeRay never deploys the application.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: never-deployed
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
              ports:
                - {name: serve, containerPort: 8000}
