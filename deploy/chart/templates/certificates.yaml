{{- $name := include "muster.name" . }}
{{- $labels := include "muster.labels" . }}
{{- if eq .Values.certificates.source "self-managed" -}}
# Muster fills this in. With no data here, an upgrade or a GitOps sync leaves the CA alone.
apiVersion: v1
kind: Secret
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ include "muster.secretName" . }}
  labels:
    {{- $labels | nindent 4 }}
{{- else if eq .Values.certificates.source "cert-manager" -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "muster.secretName" . }}
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef:
    {{- .Values.certificates.issuerRef | default (dict "name" $name) | toYaml | nindent 4 }}
{{- if not .Values.certificates.issuerRef }}
---
# A CA between the self-signed issuer and the serving certificate keeps the caBundle the same
# through renewals, so no request falls between a new certificate and its injection.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-issuer}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ $name }}-issuer
  labels:
    {{- $labels | nindent 4 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-issuer
  duration: 43800h0m0s
  # A renewed CA with the same key still verifies the certificates that are in use.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ $name }}-self-signed
  labels:
    {{- $labels | nindent 4 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
