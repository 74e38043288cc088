# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: none}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com/train:1.4"}
---
# expect: allow
apiVersion: batch/v1
kind: Job
metadata: {name: low}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: batch-low
      containers:
        - {name: main, image: "registry.example.com/train:1.4"}
---
# expect: deny priorities/pod-class
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: critical}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            spec:
              priorityClassName: system-cluster-critical
              containers:
                - {name: main, image: "registry.example.com/train:1.4"}
---
# expect: deny priorities/gang-class
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: critical-gang}
spec:
  runPolicy: {schedulingPolicy: {priorityClass: system-cluster-critical}}
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - {name: main, image: "registry.example.com/train:1.4"}
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - {name: main, image: "registry.example.com/train:1.4"}
