# KAI ships no such file: its operator makes these webhooks in code.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mutating-kai-admission}
webhooks:
- name: pods.kai.scheduler
  admissionReviewVersions: [v1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  clientConfig: {service: {path: /mutate--v1-pod}}
  matchConditions: [{name: scheduler-name, expression: object.spec.schedulerName == 'kai-scheduler'}]
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validating-kai-admission}
webhooks:
- &webhook
  name: podgroups.kai.scheduler
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {path: /validate-scheduling-run-ai-v2alpha2-podgroup}}
  rules: [{operations: [CREATE, UPDATE], apiGroups: [scheduling.run.ai], apiVersions: [v2alpha2], resources: [podgroups]}]
- <<: *webhook
  name: queues.kai.scheduler
  clientConfig: {service: {path: /validate-scheduling-run-ai-v2-queue}}
  rules: [{operations: [CREATE, UPDATE], apiGroups: [scheduling.run.ai], apiVersions: [v2], resources: [queues]}]
- <<: *webhook
  name: topologies.kai.scheduler
  clientConfig: {service: {path: /validate-kai-scheduler-v1alpha1-topology}}
  rules: [{operations: [CREATE, UPDATE], apiGroups: [kai.scheduler], apiVersions: [v1alpha1], resources: [topologies]}]
- <<: *webhook
  name: pods.kai.scheduler
  clientConfig: {service: {path: /validate--v1-pod}}
  matchConditions: [{name: scheduler-name, expression: object.spec.schedulerName == 'kai-scheduler'}]
  rules: [{operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
