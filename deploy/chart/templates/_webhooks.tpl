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
The only side effects are Events about updates that were stored. */}}
{{- define "muster.webhook.call" -}}
{{- $root := first . -}}
admissionReviewVersions: [v1]
sideEffects: {{ has (last .) (list "/validate/workloads" "/validate/children") | ternary "NoneOnDryRun" "None" }}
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
{{- range (include "muster.kinds" (first .) | fromYaml).groups }}
- apiGroups: [{{ .group }}]
  apiVersions: [{{ .version }}]
  resources: [{{ join ", " .resources }}]
  operations: [{{ join ", " (rest $) }}]
  scope: Namespaced
{{- end }}
{{- end }}

{{- define "muster.webhook.scaleRules" -}}
{{- range (include "muster.kinds" . | fromYaml).groups }}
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

{{- define "muster.webhook.childRules" -}}
{{- range (.Files.Get "files/kinds.yaml" | fromYaml).children }}
- apiGroups: [{{ .group }}]
  apiVersions: [{{ .version }}]
  resources: [{{ concat .resources (.scales | default list) | join ", " }}]
  operations: [CREATE, UPDATE]
  scope: Namespaced
{{- end }}
{{- end }}

{{/*
A CEL list of the kinds whose child the object claims to be. A Scale has no owner and no labels, but it
has its object's selector, which no edit can change.
*/}}
{{- define "muster.cel.parents" -}}
{{ (.Files.Get "files/kinds.yaml" | fromYaml).parents | toJson }}
.filter(parent, parent.child == request.resource.group + '/' + request.resource.resource && (parent.label == '' ?
object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) &&
owner.?kind.orValue('') == parent.kind && owner.?apiVersion.orValue('').startsWith(parent.group + '/')) :
request.kind.kind == 'Scale' ?
oldObject.?status.?selector.orValue('').split(',').exists(term, term.startsWith(parent.label + '=')) :
parent.label in object.?spec.?selector.?matchLabels.orValue({})))
{{- end }}

{{/*
A child was admitted as part of its parent. Anyone can claim a parent, so the requester must also hold its
controller's right: in the whole cluster, which no Role can grant, or else by name, and not through a "*".
Muster compares anyone else's child with the parent, as it does the Job of "kubectl create job --from".
These are two conditions because each can afford only two questions to the authorizer.
*/}}
{{- define "muster.condition.notFromController" -}}
{{- $manual := "'cronjob.kubernetes.io/instantiate' in object.metadata.?annotations.orValue({})" -}}
{{- $right := "authorizer.group(parent.group).resource(parent.resource).subresource(parent.right)" -}}
- name: not-from-the-clusters-controller
  expression: >-
    !request.userInfo.username.startsWith('system:') || {{ $manual }} ||
    !{{ include "muster.cel.parents" . | indent 4 | trim }}
    .exists(parent, {{ $right }}.check('update').allowed())
- name: not-from-the-namespaces-controller
  expression: >-
    {{ $manual }} ||
    !{{ include "muster.cel.parents" . | indent 4 | trim }}
    .exists(parent, parent.controller != 'builtin' &&
    {{ $right }}.namespace(request.namespace).check('update').allowed() &&
    !authorizer.group(parent.group).resource('only-a-wildcard-matches-this').subresource(parent.right)
    .namespace(request.namespace).check('update').allowed())
{{- end }}

{{/* Scaling down, and all that the garbage collector does, stay away from Muster. */}}
{{- define "muster.condition.childChanged" -}}
- name: a-child
  expression: >-
    {{ include "muster.cel.parents" . | indent 4 | trim }}.size() > 0
- name: scaled-up-edited-or-adopted
  expression: >-
    request.operation != 'UPDATE' || (request.kind.kind == 'Scale' ?
    object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0) :
    object.spec != oldObject.spec || request.kind.kind != 'StatefulSet' &&
    (object.metadata.?labels.orValue({}) != oldObject.metadata.?labels.orValue({}) ||
    object.metadata.?ownerReferences.orValue([]).exists(now, now.?controller.orValue(false) &&
    !oldObject.metadata.?ownerReferences.orValue([]).exists(was, was.?controller.orValue(false) &&
    was.uid == now.uid && was.name == now.name && was.kind == now.kind && was.apiVersion == now.apiVersion))))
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
