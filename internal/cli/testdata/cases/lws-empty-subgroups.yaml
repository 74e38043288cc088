# expect: deny spec.leaderWorkerTemplate.subGroupPolicy
# Upstream's webhook divides by this size.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serve}
spec:
  leaderWorkerTemplate:
    size: 4
    subGroupPolicy: {subGroupSize: 0}
    workerTemplate:
      spec:
        containers:
          - name: main
            image: example.com/train:1
