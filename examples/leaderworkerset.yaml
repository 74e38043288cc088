# Two replicas of a server, each a leader and two workers. Each replica is a gang of its own.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 3
    leaderTemplate:
      spec:
        containers:
          - name: server
            image: busybox:1.37
            command: [httpd, -f, -p, "8080"]
            ports:
              - {name: http, containerPort: 8080}
    workerTemplate:
      spec:
        containers:
          - name: shard
            image: busybox:1.37
            command: [sleep, infinity]
