image:
  # The name that "make image" gives its tarballs. It is in no registry: load the tarball into
  # your nodes, or push to a registry of yours and name that here.
  repository: muster.local/muster
  # Empty takes the chart's appVersion.
  tag: ""
  # Pins the image, whatever the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace.
  pullSecrets: []

# Gang scheduler for workloads whose policies name none: none, scheduler-plugins, volcano, kai or native.
# Muster cannot tell which one you run, and pods sent to an absent scheduler never start.
gangBackend: none

# Limits Muster, and its rights, to these namespaces, which must exist. Empty serves all.
# Either way a namespace must opt in with the label muster.dev/enabled=true.
namespaces: []

# More workload kinds, each as the spec of a WorkloadKind. Muster gets their objects at admission, and
# the right to read them. For example:
#   - {group: example.com, version: v1, kind: Simulation, resource: simulations,
#      roles: [{name: worker, template: spec.template, replicas: spec.count}]}
extraKinds: []

# What muster.dev/owner may name beside the workload kinds and Pod, each as RESOURCE.GROUP.
# Muster gets the right to read them.
extraOwnerKinds: []

stuck:
  # Lets a policy with stuck.action Suspend do so. Off, because RBAC cannot narrow the right to patch
  # workloads to their suspend field.
  allowSuspend: false

webhook:
  # Admit new workloads unplanned, and all workloads unchecked, while Muster is down.
  # Off, because an unplanned workload gets no gang and escapes policy limits.
  failOpen: false
  # Short, because all webhooks of a request share one deadline.
  timeoutSeconds: 5
  # The default firewall of a private GKE cluster lets the control plane reach only 443 and 10250.
  port: 10250
  # How long a stopping replica keeps answering, while its endpoint is withdrawn.
  drainSeconds: 10
  # For clusters whose control plane cannot reach pod addresses. Needs a port other than the
  # kubelet's 10250, and does not pass the restricted Pod Security level.
  hostNetwork: false
  # The CA, as PEM, of the client certificate that your API server presents to webhooks. Muster then
  # answers nobody else. Empty, because an API server presents none unless it was given one.
  clientCA: ""
  # Common names that the certificate may have. Set them if that CA signs anyone else's.
  clientNames: []

certificates:
  # self-managed needs nothing else installed. The others are cert-manager, secret and files.
  source: self-managed
  # For cert-manager: your own issuer, as name, kind and group. Empty creates a CA for Muster.
  issuerRef: {}
  # For secret: a kubernetes.io/tls Secret in the release's namespace.
  secretName: ""
  # For files: any volume source that provides tls.crt and tls.key.
  volume: {}
  # For secret and files: the CA, as PEM. Leave it empty if an injector fills it in.
  caBundle: ""
  # Annotations for the webhook configurations, such as an injector's.
  webhookAnnotations: {}

log:
  # debug, info or error.
  level: info
  # json or text.
  format: json

# More flags for "muster serve", such as --kube-api-qps=100.
extraArgs: []

# Two, so that admission outlives a node or a restart.
replicas: 2
# Empty creates the class "muster", so that the jobs which need Muster cannot preempt it.
priorityClassName: ""
# No CPU limit: a throttled webhook delays every request.
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 1Gi}
nodeSelector: {}
tolerations: []
affinity: {}
podLabels: {}
podAnnotations: {}

monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Labels by which your Prometheus selects the ServiceMonitor and the rules.
  labels: {}

networkPolicy:
  # The webhook port stays open to all: an API server has no address that a policy could rely on.
  enabled: false
  # Peers that may read metrics. Empty allows all.
  metricsFrom: []
