# The only slice is taken. The second JobSet is urgent, and is created once the first runs.
apiVersion: v1
kind: Node
metadata: {name: v5e-0, labels: {cloud.google.com/gke-nodepool: v5e, cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}}
status: {capacity: &size {cpu: 96, memory: 512Gi, pods: 50, google.com/tpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: v5e-1, labels: {cloud.google.com/gke-nodepool: v5e, cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}}
status: {capacity: &size {cpu: 96, memory: 512Gi, pods: 50, google.com/tpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: v5e-2, labels: {cloud.google.com/gke-nodepool: v5e, cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}}
status: {capacity: &size {cpu: 96, memory: 512Gi, pods: 50, google.com/tpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: v5e-3, labels: {cloud.google.com/gke-nodepool: v5e, cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}}
status: {capacity: &size {cpu: 96, memory: 512Gi, pods: 50, google.com/tpu: 4}, allocatable: *size}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: deadline}, value: 80}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: background}
spec:
  replicatedJobs:
    - name: slice
      template:
        spec:
          completions: 4
          parallelism: 4
          template:
            spec:
              nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}
              containers: [{name: train, image: example.com/train:1, resources: {limits: {google.com/tpu: 4}}}]
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: paper}
spec:
  replicatedJobs:
    - name: slice
      template:
        spec:
          completions: 4
          parallelism: 4
          template:
            spec:
              priorityClassName: deadline
              nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}
              containers: [{name: train, image: example.com/train:1, resources: {limits: {google.com/tpu: 4}}}]
