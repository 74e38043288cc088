# No node matches, so the leader never becomes Ready and the others keep their gate.
apiVersion: batch/v1
kind: Job
metadata:
  name: gated
  annotations:
    muster.dev/start: leader-ready
    muster.dev/framework: torch
    muster.dev/same-topology: topology.kubernetes.io/zone
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {pool: none}
      containers:
        - name: main
          image: trainer:1
          env: [{name: OWN, value: $(PET_NODE_RANK)}]
          resources: {limits: {nvidia.com/gpu: 1}}
