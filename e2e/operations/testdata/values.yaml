gangBackend: scheduler-plugins
log: {level: debug}
# A busy test machine answers late, which is not what these tests look for.
webhook: {timeoutSeconds: 30, drainSeconds: 5}
extraArgs: [--leader-elect-lease-duration=9s, --leader-elect-renew-deadline=4s, --leader-elect-retry-period=500ms]
# Leaves the status of Muster's pods to the tests' own kubelet.
podAnnotations: {e2e.test/manual-status: "true"}
