{{- $name := include "muster.name" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "muster.clusterMetadata" . | nindent 2 }}
rules:
  - apiGroups: [muster.dev]
    resources: [workloadpolicies]
    verbs: [get, list, watch]
  - apiGroups: [muster.dev]
    resources: [workloadpolicies/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [namespaces, nodes]
    verbs: [get, list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [get, list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses]
    verbs: [get, list, watch]
  - apiGroups: [scheduling.volcano.sh, scheduling.run.ai]
    resources: [queues]
    verbs: [get, list, watch]
  # To hand such a scheduler a gang's topology in its own terms.
  - apiGroups: [topology.volcano.sh]
    resources: [hypernodes]
    verbs: [list]
  - apiGroups: [kai.scheduler]
    resources: [topologies]
    verbs: [list]
  {{- range (.Files.Get "files/kinds.yaml" | fromYaml).sources }}
  {{- if .clusterScoped }}
  # It has the templates of the workloads that name it.
  - apiGroups: [{{ .group }}]
    resources: [{{ .resource }}]
    verbs: [get]
  {{- end }}
  {{- end }}
  # To ask whether a requester may read the owner that it names, and whether it is Kueue.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  {{- if eq .Values.certificates.source "self-managed" }}
  # To keep the caBundles current.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [00-muster-workloads, zz-muster-pods]
    verbs: [get, watch, patch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, watch, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "muster.clusterMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  {{- include "muster.subjects" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}]
    verbs: [get, update]
  {{- with include "muster.secretName" . }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ quote . }}]
    verbs: [get, watch{{ if eq $.Values.certificates.source "self-managed" }}, patch, create{{ end }}]
  {{- end }}
  {{- if eq .Values.certificates.source "cert-manager" }}
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    resourceNames: [{{ $name }}]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  {{- include "muster.subjects" . | nindent 2 }}
