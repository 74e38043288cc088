# The operator's own init container is not the user's.
# expect: allow
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: ours}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - {name: pytorch, image: "registry.example.com/train:1.4"}
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - {name: pytorch, image: "mirror.example.com/train:1.4"}
---
# expect: deny registries/allowed
apiVersion: batch/v1
kind: Job
metadata: {name: docker-hub}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "python:3.13"}
---
# expect: deny registries/allowed
apiVersion: batch/v1
kind: Job
metadata: {name: look-alike}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: "registry.example.com.other.example/train:1.4"}
---
# expect: deny spec.replicatedJobs[0].template.spec.template.spec.initContainers[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: init-container}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            spec:
              initContainers:
                - {name: fetch, image: "busybox:1.37"}
              containers:
                - {name: main, image: "registry.example.com/train:1.4"}
