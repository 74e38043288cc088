{{- /* Bound to nobody, since a policy shows its defaults for every namespace. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "muster.name" . }}-policy-reader
  labels:
    {{- include "muster.labels" . | nindent 4 }}
rules:
  - apiGroups: [muster.dev]
    resources: [workloadpolicies]
    verbs: [get, list, watch]
