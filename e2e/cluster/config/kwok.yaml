# What KWOK does to a bound pod. Unlike in KWOK's own stages, the pod of a Job never completes.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-start}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
    - {key: '.metadata.annotations["e2e.test/manual-status"]', operator: DoesNotExist}
    - {key: .status.phase, operator: In, values: [Pending]}
  next:
    statusTemplate: |
      {{ $now := Now | Quote }}
      phase: Running
      startTime: {{ $now }}
      podIP: {{ index (PodIPsWith .spec.nodeName false .metadata.uid .metadata.name .metadata.namespace) 0 | Quote }}
      conditions:
      - {type: Initialized, status: "True", lastTransitionTime: {{ $now }} }
      - {type: ContainersReady, status: "True", lastTransitionTime: {{ $now }} }
      - {type: Ready, status: "True", lastTransitionTime: {{ $now }} }
      initContainerStatuses:
      {{ range .spec.initContainers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: true
        {{ if eq (or .restartPolicy "") "Always" }}
        started: true
        state: {running: {startedAt: {{ $now }} }}
        {{ else }}
        state: {terminated: {exitCode: 0, reason: Completed, startedAt: {{ $now }}, finishedAt: {{ $now }} }}
        {{ end }}
      {{ end }}
      containerStatuses:
      {{ range .spec.containers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: true
        started: true
        state: {running: {startedAt: {{ $now }} }}
      {{ end }}
---
# A kubelet ends a deleted pod in a final phase, and the Job controller may wait for that.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-stop}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: Exists}
    - key: select(.status.phase | IN("Pending", "Running")) | .metadata.finalizers[]? | select(. == "batch.kubernetes.io/job-tracking")
      operator: Exists
  next:
    statusTemplate: |
      phase: Failed
      conditions:
      - {type: Ready, status: "False", lastTransitionTime: {{ Now | Quote }} }
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-delete}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: Exists}
    - key: select(.status.phase | IN("Pending", "Running")) | .metadata.finalizers[]? | select(. == "batch.kubernetes.io/job-tracking")
      operator: DoesNotExist
    # KWOK deletes by name, with no grace. Doing so twice could hit the pod's successor.
    - {key: .metadata.deletionGracePeriodSeconds | select(. == 0), operator: DoesNotExist}
  next:
    delete: true
