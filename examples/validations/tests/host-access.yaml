# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: confined}
spec:
  template:
    spec:
      restartPolicy: Never
      volumes: [{name: scratch, emptyDir: {}}]
      containers:
        - {name: main, image: "registry.example.com/train:1.4", securityContext: {privileged: false}}
---
# expect: deny host-access/privileged
apiVersion: batch/v1
kind: Job
metadata: {name: privileged-sidecar}
spec:
  template:
    spec:
      restartPolicy: Never
      initContainers:
        - {name: agent, image: "registry.example.com/train:1.4", restartPolicy: Always, securityContext: {privileged: true}}
      containers:
        - {name: main, image: "registry.example.com/train:1.4"}
---
# expect: deny host-access/host-path
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: host-path}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            spec:
              volumes: [{name: data, hostPath: {path: /mnt/data}}]
              containers:
                - {name: main, image: "registry.example.com/train:1.4"}
