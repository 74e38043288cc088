{{- /* Helm never upgrades what is under crds/, so the CRD is a template. Deleting it would delete users' policies. */}}
{{- $crd := .Files.Get "files/crd.yaml" | fromYaml }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
{{- $metadata := dict "annotations" $keep "labels" (include "muster.labels" . | fromYaml) }}
{{- merge $crd (dict "metadata" $metadata) | toYaml }}
