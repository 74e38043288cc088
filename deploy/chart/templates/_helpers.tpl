{{/* Names do not depend on the release: a cluster has one Muster, as it has one CRD. */}}
{{- define "muster.name" -}}
muster
{{- end }}

{{- define "muster.selectorLabels" -}}
app.kubernetes.io/name: {{ include "muster.name" . }}
{{- end }}

{{- define "muster.labels" -}}
{{ include "muster.selectorLabels" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "muster.clusterMetadata" -}}
name: {{ include "muster.name" . }}
labels:
  {{- include "muster.labels" . | nindent 2 }}
{{- end }}

{{- define "muster.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
{{ include "muster.clusterMetadata" . }}
{{- end }}

{{- define "muster.image" -}}
{{- with .Values.image -}}
{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}
{{- end }}
{{- end }}

{{/* The one Secret that Muster reads. Empty for files. */}}
{{- define "muster.secretName" -}}
{{- get (dict "self-managed" "muster-ca" "cert-manager" "muster-tls" "secret" .Values.certificates.secretName) .Values.certificates.source }}
{{- end }}

{{- define "muster.subjects" -}}
- kind: ServiceAccount
  name: {{ include "muster.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
