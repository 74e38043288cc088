{{/* The metadata of a webhook configuration, but for its name. */}}
{{- define "muster.webhook.metadata" -}}
{{- $annotations := deepCopy .Values.certificates.webhookAnnotations }}
{{- if eq .Values.certificates.source "cert-manager" }}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace (include "muster.name" .)) }}
{{- end -}}
labels:
  {{- include "muster.labels" . | nindent 2 }}
{{- with $annotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* What all webhooks share. Takes the root context and a path. An injected caBundle is left out.
The one side effect is an Event about an update from Kueue. */}}
{{- define "muster.webhook.call" -}}
{{- $root := first . -}}
admissionReviewVersions: [v1]
sideEffects: {{ eq (last .) "/validate/workloads" | ternary "NoneOnDryRun" "None" }}
matchPolicy: Equivalent
timeoutSeconds: {{ $root.Values.webhook.timeoutSeconds }}
clientConfig:
  service:
    namespace: {{ $root.Release.Namespace | quote }}
    name: {{ include "muster.name" $root }}
    port: 443
    path: {{ last . }}
  {{- with $root.Values.certificates.caBundle }}
  caBundle: {{ b64enc . }}
  {{- end }}
{{- end }}

{{- define "muster.webhook.namespaceSelector" -}}
namespaceSelector:
  matchLabels:
    muster.dev/enabled: "true"
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ list "kube-system" .Release.Namespace | uniq | toJson }}
    {{- with .Values.namespaces }}
    - key: kubernetes.io/metadata.name
      operator: In
      values: {{ toJson . }}
    {{- end }}
{{- end }}

{{/* Rules for every workload kind. Takes the root context and the operations. */}}
{{- define "muster.webhook.workloadRules" -}}
{{- range ((first .).Files.Get "files/kinds.yaml" | fromYaml).groups }}
- apiGroups: [{{ .group }}]
  apiVersions: [{{ .version }}]
  resources: [{{ join ", " .resources }}]
  operations: [{{ join ", " (rest $) }}]
  scope: Namespaced
{{- end }}
{{- end }}

{{- define "muster.webhook.scaleRules" -}}
{{- range (.Files.Get "files/kinds.yaml" | fromYaml).groups }}
{{- if .scales }}
- apiGroups: [{{ .group }}]
  apiVersions: [{{ .version }}]
  resources: [{{ join ", " .scales }}]
  operations: [UPDATE]
  scope: Namespaced
{{- end }}
{{- end }}
{{- end }}

{{/* The stored object decides: a requester can put any deletionTimestamp into the new one. */}}
{{- define "muster.condition.notTerminating" -}}
- name: not-terminating
  expression: request.operation != 'UPDATE' || !has(oldObject.metadata.deletionTimestamp)
{{- end }}

{{/* CEL has no variables here, so all() over a list of one gives a value a name. */}}
{{- define "muster.condition.changed" -}}
- name: spec-labels-or-muster-annotations-changed
  expression: >-
    request.operation != 'UPDATE' ||
    object.?spec.orValue({}) != oldObject.?spec.orValue({}) ||
    object.metadata.?labels.orValue({}) != oldObject.metadata.?labels.orValue({}) ||
    ![object.metadata.?annotations.orValue({})].all(now,
    [oldObject.metadata.?annotations.orValue({})].all(was,
    now.all(k, !k.startsWith('muster.dev/') || (k in was && was[k] == now[k])) &&
    was.all(k, !k.startsWith('muster.dev/') || k in now)))
{{- end }}

{{/*
A child Job was admitted as part of its parent. Anyone can write an owner reference, so the
requester must also hold a right that only the parent's controller has.
"kubectl create job --from" marks its Job, which Muster then compares with the CronJob.
*/}}
{{- define "muster.condition.notChildJob" -}}
- name: not-a-controllers-child-job
  expression: >-
    request.resource.group != 'batch' || request.resource.resource != 'jobs' ||
    'cronjob.kubernetes.io/instantiate' in object.metadata.?annotations.orValue({}) ||
    !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) &&
    {{ (.Files.Get "files/kinds.yaml" | fromYaml).jobMakers | toJson }}
    .exists(parent, owner.?kind.orValue('') == parent.kind && owner.?apiVersion.orValue('').startsWith(parent.group + '/') &&
    authorizer.group(parent.group).resource(parent.resource).subresource(parent.right)
    .namespace(request.namespace).name(owner.?name.orValue('')).check('update').allowed()))
{{- end }}

{{/* A Job or StatefulSet with a plan, whose template mounts a volume that it lacks. */}}
{{- define "muster.condition.lacksVolume" -}}
- name: planned
  expression: "'muster.dev/plan' in object.?spec.?template.?metadata.?annotations.orValue({})"
{{- $spec := "object.spec.template.spec" }}
- name: mounts-a-volume-that-it-lacks
  expression: >-
    [{{ $spec }}.?initContainers.orValue([]), {{ $spec }}.?containers.orValue([])].exists(containers,
    containers.exists(c, c.?volumeMounts.orValue([]).exists(mount,
    !{{ $spec }}.?volumes.orValue([]).exists(volume, volume.name == mount.name) &&
    !object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.?metadata.?name.orValue('') == mount.name))))
{{- end }}
