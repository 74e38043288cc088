apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: lws-unique}
spec:
  replicas: 2
  networkConfig: {subdomainPolicy: UniquePerReplica}
  leaderWorkerTemplate:
    size: 2
    leaderTemplate: {spec: {$leader}}
    workerTemplate: {spec: {$main}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: lws-subgroups}
spec:
  leaderWorkerTemplate:
    size: 4
    subGroupPolicy: {subGroupSize: 2}
    workerTemplate: {spec: {$main}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: lws-excluded}
spec:
  leaderWorkerTemplate:
    size: 3
    subGroupPolicy: {subGroupSize: 2, subGroupPolicyType: LeaderExcluded}
    leaderTemplate: {spec: {$leader}}
    workerTemplate: {spec: {$main}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: lws-claims}
spec:
  leaderWorkerTemplate:
    size: 2
    volumeClaimTemplates: [{metadata: {name: cache}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
    workerTemplate: {spec: {$main}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: lws-tpu}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate: {spec: {containers: [{name: main, image: "server:1", resources: {limits: {google.com/tpu: 4}}}]}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: lws-slices}
spec:
  leaderWorkerTemplate:
    size: 5
    subGroupPolicy: {subGroupSize: 2}
    leaderTemplate: {spec: {$leader}}
    workerTemplate: {spec: {containers: [{name: main, image: "server:1", resources: {limits: {google.com/tpu: 4}}}]}}
