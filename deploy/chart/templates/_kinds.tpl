{{/* The built-in kinds of files/kinds.yaml, with those of extraKinds among them. */}}
{{- define "muster.kinds" -}}
{{- $kinds := .Files.Get "files/kinds.yaml" | fromYaml }}
{{- range $spec := .Values.extraKinds }}
{{- $group := dict "group" .group "version" .version "resources" (list .resource) }}
{{- range .roles }}
{{- if .scale }}
{{- $_ := set $group "scales" (list (printf "%s/scale" $spec.resource)) }}
{{- end }}
{{- end }}
{{- $_ := set $kinds "groups" (append $kinds.groups $group) }}
{{- if .suspend }}
{{- $_ := set $kinds "suspendable" (append ($kinds.suspendable | default list) $group) }}
{{- end }}
{{- $_ := set $kinds "owners" (append $kinds.owners (printf "%s.%s" .resource .group) | uniq) }}
{{- end }}
{{- toYaml $kinds }}
{{- end }}
