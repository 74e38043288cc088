{{- if .Values.extraKinds -}}
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ include "muster.name" . }}-kinds
  labels:
    {{- include "muster.labels" . | nindent 4 }}
data:
  kinds.yaml: |
    {{- range .Values.extraKinds }}
    ---
    {{- dict "apiVersion" "muster.dev/v1alpha1" "kind" "WorkloadKind" "metadata" (dict "name" (printf "%s.%s" .resource .group)) "spec" . | toYaml | nindent 4 }}
    {{- end }}
{{- end }}
