# A port's name may have 15 characters at most. The set would be stored, and never get a pod.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: long-port
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - name: server
            image: busybox:1.37
            ports:
              - {name: inference-endpoint, containerPort: 8080}
