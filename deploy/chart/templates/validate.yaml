{{- /* What values.schema.json cannot say in a message that helps. */}}
{{- with .Values.certificates }}
{{- if ne (eq .source "secret") (not (empty .secretName)) }}
{{- fail "certificates.secretName and certificates.source=secret go together" }}
{{- end }}
{{- if ne (eq .source "files") (not (empty .volume)) }}
{{- fail "certificates.volume and certificates.source=files go together" }}
{{- end }}
{{- if and .issuerRef (or (ne .source "cert-manager") (not .issuerRef.name)) }}
{{- fail "certificates.issuerRef needs a name, and certificates.source=cert-manager" }}
{{- end }}
{{- if and .caBundle (has .source (list "self-managed" "cert-manager")) }}
{{- fail (printf "certificates.caBundle must be empty with certificates.source=%s, which fills it in" .source) }}
{{- end }}
{{- if and .caBundle (not (contains "-----BEGIN CERTIFICATE-----" .caBundle)) }}
{{- fail "certificates.caBundle must be PEM, not base64 or a path; use --set-file" }}
{{- end }}
{{- end }}
{{- if and .Values.webhook.hostNetwork (eq (int .Values.webhook.port) 10250) }}
{{- fail "webhook.hostNetwork needs another webhook.port: 10250 is the kubelet's" }}
{{- end }}
{{- if has (int .Values.webhook.port) (list 8080 8081) }}
{{- fail "webhook.port must not be 8080 or 8081, which serve metrics and probes" }}
{{- end }}
{{- range .Values.namespaces }}
{{- if has . (list "kube-system" $.Release.Namespace) }}
{{- fail (printf "namespaces must not list %s: Muster never serves kube-system or its own namespace" .) }}
{{- end }}
{{- end }}
{{- range $i, $spec := .Values.extraKinds }}
{{- range ($.Files.Get "files/kinds.yaml" | fromYaml).groups }}
{{- if and (eq .group $spec.group) (has $spec.resource .resources) }}
{{- fail (printf "extraKinds[%d].resource: %s.%s is built in, and cannot be declared" $i $spec.resource .group) }}
{{- end }}
{{- end }}
{{- end }}
{{- if has "secrets" .Values.extraOwnerKinds }}
{{- fail "extraOwnerKinds must not list secrets: Muster reads no Secret but its own" }}
{{- end }}
{{- if and .Values.webhook.clientNames (not .Values.webhook.clientCA) }}
{{- fail "webhook.clientNames needs webhook.clientCA" }}
{{- end }}
