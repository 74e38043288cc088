apiVersion: muster.dev/v1alpha1
kind: WorkloadKind
metadata:
  name: statefulsets.apps
spec:
  group: apps
  version: v1
  kind: StatefulSet
  resource: statefulsets
  roles:
    - {name: worker, template: spec.template, replicas: spec.replicas, scale: true}
  volumes:
    - claimTemplates: spec.volumeClaimTemplates
  pods:
    name: "{name}-{index}"
    indexLabel: apps.kubernetes.io/pod-index
    firstIndex: spec.ordinals.start
    selector: spec.selector
    subdomain: spec.serviceName
    inOrder: {field: spec.podManagementPolicy, values: [OrderedReady, ""]}
  # Each pod has a label with the name and a revision's hash.
  maxNameLength: 52
