{{- $metadata := include "muster.metadata" . | fromYaml }}
{{- $selected := merge (deepCopy $metadata) (dict "labels" .Values.monitoring.labels) }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- toYaml $selected | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "muster.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: metrics
      # The namespace of a stuck workload is not to be replaced by Muster's own.
      honorLabels: true
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- toYaml $selected | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- merge (deepCopy $metadata) (dict "labels" (dict "grafana_dashboard" "1")) | toYaml | nindent 2 }}
data:
  muster.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
