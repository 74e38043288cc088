# The leader asks for no resources, and for a node that is not there yet. Its workers must wait with it.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: routed}
spec:
  leaderWorkerTemplate:
    size: 4
    leaderTemplate:
      spec:
        nodeSelector: {example.com/edge: "true"}
        containers: [{name: router, image: example.com/router:1}]
    workerTemplate:
      spec:
        containers: [{name: serve, image: example.com/serve:1, resources: {limits: {nvidia.com/gpu: 2}}}]
