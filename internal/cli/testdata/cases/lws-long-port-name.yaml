# expect: deny spec.leaderWorkerTemplate.workerTemplate.spec.containers[0].ports[0]
# A port's name has at most 15 characters.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serve}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - name: main
            image: example.com/train:1
            ports: [{name: prometheus-metrics, containerPort: 9090}]
