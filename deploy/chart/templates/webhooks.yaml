{{- $failurePolicy := ternary "Ignore" "Fail" .Values.webhook.failOpen -}}
# Configurations run in name order. This one is first, so that Kueue sees the queue label and the final resources.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: 00-muster-workloads
  {{- include "muster.webhook.metadata" . | nindent 2 }}
webhooks:
  - name: plan.workloads.muster.dev
    failurePolicy: {{ $failurePolicy }}
    reinvocationPolicy: Never
    {{- include "muster.webhook.call" (list . "/mutate/workloads") | nindent 4 }}
    {{- include "muster.webhook.namespaceSelector" . | nindent 4 }}
    rules:
      {{- include "muster.webhook.workloadRules" (list . "CREATE") | trim | nindent 6 }}
    matchConditions:
      {{- include "muster.condition.notFromController" . | nindent 6 }}
  # Always fails closed: a re-apply that went through without it would strip the stored templates.
  - name: restore.workloads.muster.dev
    failurePolicy: Fail
    reinvocationPolicy: Never
    {{- include "muster.webhook.call" (list . "/mutate/workloads") | nindent 4 }}
    {{- include "muster.webhook.namespaceSelector" . | nindent 4 }}
    rules:
      {{- include "muster.webhook.workloadRules" (list . "UPDATE") | trim | nindent 6 }}
    matchConditions:
      - name: planned
        expression: "'muster.dev/plan' in oldObject.metadata.?annotations.orValue({})"
      {{- include "muster.condition.notTerminating" . | nindent 6 }}
      {{- include "muster.condition.changed" . | nindent 6 }}
      {{- include "muster.condition.notFromController" . | nindent 6 }}
  # Always fails closed: the API server would refuse these objects as they come.
  - name: children.workloads.muster.dev
    failurePolicy: Fail
    reinvocationPolicy: Never
    {{- include "muster.webhook.call" (list . "/mutate/children") | nindent 4 }}
    {{- include "muster.webhook.namespaceSelector" . | nindent 4 }}
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [CREATE]
        scope: Namespaced
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    matchConditions:
      {{- include "muster.condition.lacksVolume" . | nindent 6 }}
---
# This one is last, so that it sees what the workloads' own webhooks added to a pod.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-muster-pods
  {{- include "muster.webhook.metadata" . | nindent 2 }}
webhooks:
  # Always fails closed: a pod without its group and rank would start, and then hang its job.
  - name: pods.muster.dev
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    {{- include "muster.webhook.call" (list . "/mutate/pods") | nindent 4 }}
    {{- include "muster.webhook.namespaceSelector" . | nindent 4 }}
    objectSelector:
      matchLabels:
        muster.dev/managed: "true"
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
        scope: Namespaced
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ include "muster.name" . }}
  {{- include "muster.webhook.metadata" . | nindent 2 }}
webhooks:
  - name: workloads.muster.dev
    failurePolicy: {{ $failurePolicy }}
    {{- include "muster.webhook.call" (list . "/validate/workloads") | nindent 4 }}
    {{- include "muster.webhook.namespaceSelector" . | nindent 4 }}
    rules:
      {{- include "muster.webhook.workloadRules" (list . "CREATE" "UPDATE") | trim | nindent 6 }}
      {{- include "muster.webhook.scaleRules" . | trim | nindent 6 }}
    matchConditions:
      {{- include "muster.condition.notTerminating" . | nindent 6 }}
      {{- include "muster.condition.changed" . | nindent 6 }}
      {{- include "muster.condition.notFromController" . | nindent 6 }}
  - name: children.muster.dev
    failurePolicy: {{ $failurePolicy }}
    {{- include "muster.webhook.call" (list . "/validate/children") | nindent 4 }}
    {{- include "muster.webhook.namespaceSelector" . | nindent 4 }}
    rules:
      {{- include "muster.webhook.childRules" . | trim | nindent 6 }}
    matchConditions:
      {{- include "muster.condition.notTerminating" . | nindent 6 }}
      {{- include "muster.condition.childChanged" . | nindent 6 }}
      {{- include "muster.condition.notFromController" . | nindent 6 }}
  - name: policies.muster.dev
    failurePolicy: Fail
    {{- include "muster.webhook.call" (list . "/validate/policies") | nindent 4 }}
    rules:
      - apiGroups: [muster.dev]
        apiVersions: [v1alpha1]
        resources: [workloadpolicies]
        operations: [CREATE, UPDATE]
        scope: Cluster
    matchConditions:
      - name: spec-changed
        expression: request.operation != 'UPDATE' || object.?spec.orValue({}) != oldObject.?spec.orValue({})
