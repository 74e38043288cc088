groups:
  - name: muster
    rules:
      - alert: MusterDown
        expr: absent(muster_build_info)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Muster replica is running. Enabled namespaces get no new workloads or pods.
      - alert: MusterUnreachable
        expr: sum(rate(apiserver_admission_webhook_rejection_count{name=~".*\\.muster\\.dev", error_type="calling_webhook_error"}[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The API server cannot call Muster. Check the firewall and the caBundle.
      - alert: MusterHasNoLeader
        expr: max(muster_leader) < 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica reconciles, so new gangs get no group and stay Pending.
      - alert: MusterCertificateExpiresSoon
        expr: muster_certificate_expiry_timestamp_seconds - time() < 3 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A replica has no serving certificate, or one that expires within three days. Its log says why.
      - alert: MusterAdmissionIsSlow
        expr: histogram_quantile(0.99, sum by (le, webhook) (rate(muster_admission_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One admission in a hundred takes more than half a second.
      - alert: MusterReconcileFails
        expr: sum(rate(controller_runtime_reconcile_errors_total{controller="muster"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The reconciler keeps failing. The leader's log and the workloads' Events say why.
      # These two look back, so that a change of leader neither resolves them nor starts them over.
      - alert: MusterAcceleratorsAreStuck
        expr: max by (namespace, resource, cause) (max_over_time(muster_stuck_accelerators[3m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'Workloads in {{ $labels.namespace }} are stuck by {{ $labels.cause }}, and hold {{ $value }} {{ $labels.resource }}. Run "muster status -n {{ $labels.namespace }} --stuck".'
      - alert: MusterWorkloadsAreStuck
        expr: sum by (cause) (max by (kind, state, cause) (max_over_time(muster_workloads{cause!=""}[3m]))) > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: 'Workloads stuck by {{ $labels.cause }}: {{ $value }}. Run "muster status -A --stuck".'
