# Three pods for one zone. The zone "alley" holds two, and ranks first: by name, and by free CPU.
apiVersion: v1
kind: Node
metadata: {name: alley-0, labels: {topology.kubernetes.io/zone: alley}}
status: {capacity: &size {cpu: 256, memory: 512Gi, pods: 50, nvidia.com/gpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: alley-1, labels: {topology.kubernetes.io/zone: alley}}
status: {capacity: &size {cpu: 256, memory: 512Gi, pods: 50, nvidia.com/gpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: yard-0, labels: {topology.kubernetes.io/zone: yard}}
status: {capacity: &size {cpu: 8, memory: 512Gi, pods: 50, nvidia.com/gpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: yard-1, labels: {topology.kubernetes.io/zone: yard}}
status: {capacity: &size {cpu: 8, memory: 512Gi, pods: 50, nvidia.com/gpu: 4}, allocatable: *size}
---
apiVersion: v1
kind: Node
metadata: {name: yard-2, labels: {topology.kubernetes.io/zone: yard}}
status: {capacity: &size {cpu: 8, memory: 512Gi, pods: 50, nvidia.com/gpu: 4}, allocatable: *size}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: one-zone
  annotations: {muster.dev/same-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          completions: 3
          parallelism: 3
          template:
            spec:
              containers: [{name: train, image: example.com/train:1, resources: {requests: {cpu: 6}, limits: {nvidia.com/gpu: 4}}}]
