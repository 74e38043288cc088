{{- $name := printf "%s-workloads" (include "muster.name" .) -}}
# What Muster may do in the namespaces that it serves.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "muster.labels" . | nindent 4 }}
rules:
  {{- range (include "muster.kinds" . | fromYaml).groups }}
  - apiGroups: [{{ .group }}]
    resources: [{{ join ", " .resources }}]
    verbs: [get, list, watch]
  {{- end }}
  {{- if .Values.stuck.allowSuspend }}
  {{- range (include "muster.kinds" . | fromYaml).suspendable }}
  - apiGroups: [{{ .group }}]
    resources: [{{ join ", " .resources }}]
    verbs: [patch]
  {{- end }}
  {{- end }}
  {{- range (.Files.Get "files/kinds.yaml" | fromYaml).sources }}
  {{- if not .clusterScoped }}
  # It has the templates of the workloads that name it.
  - apiGroups: [{{ .group }}]
    resources: [{{ .resource }}]
    verbs: [get]
  {{- end }}
  {{- end }}
  # A link in the chain from a pod to its workload. Limits count them together.
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list]
  # Patch lifts Muster's scheduling gate, and labels the pods of an exclusive group that preempts another.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch]
  # To nominate nodes for a gang whose scheduler passes over a free topology domain.
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [scheduling.k8s.io, scheduling.x-k8s.io, scheduling.volcano.sh, scheduling.run.ai]
    resources: [podgroups]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # To say why a workload is stuck, and what it holds.
  - apiGroups: [""]
    resources: [events, persistentvolumeclaims]
    verbs: [list]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [list]
  - apiGroups: [""]
    resources: [limitranges, resourcequotas]
    verbs: [get, list, watch]
  # To warn of one that a workload names, and that is missing or cannot be shared.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, serviceaccounts]
    verbs: [get]
  # Limits count the devices that a workload claims.
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims, resourceclaimtemplates]
    verbs: [get]
  - apiGroups: [kueue.x-k8s.io]
    resources: [localqueues]
    verbs: [get, list, watch]
  # To see whether a workload's owner is in a queue, and why a workload waits in one.
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads]
    verbs: [list]
  {{- range .Values.extraOwnerKinds }}
  - apiGroups: [{{ splitList "." . | rest | join "." | quote }}]
    resources: [{{ splitList "." . | first | quote }}]
    verbs: [get]
  {{- end }}
{{- range .Values.namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if . }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  name: {{ $name }}
  labels:
    {{- include "muster.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  {{- include "muster.subjects" $ | nindent 2 }}
{{- end }}
