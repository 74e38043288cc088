{{- with .Values.webhook.clientCA -}}
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: {{ $.Release.Namespace | quote }}
  name: {{ include "muster.name" $ }}-client-ca
  labels:
    {{- include "muster.labels" $ | nindent 4 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
