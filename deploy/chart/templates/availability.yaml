apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "muster.selectorLabels" . | nindent 6 }}
{{- if not .Values.priorityClassName }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  {{- include "muster.clusterMetadata" . | nindent 2 }}
value: 1000000000
description: Keeps Muster running ahead of the jobs whose pods it must admit.
{{- end }}
