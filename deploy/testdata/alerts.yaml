# For "promtool test rules". Each alert has a case in which it fires, beside one in which it must not.
rule_files: [../chart/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: accelerators stay stuck across a change of leader, and are given back
    interval: 1m
    input_series:
      - series: muster_stuck_accelerators{pod="a", namespace="vision", resource="nvidia.com/gpu", cause="image-pull"}
        values: 104x6 stale
      - series: muster_stuck_accelerators{pod="b", namespace="vision", resource="nvidia.com/gpu", cause="image-pull"}
        values: _x8 104x12 stale
      - series: muster_stuck_accelerators{pod="a", namespace="speech", resource="nvidia.com/gpu", cause="slow-start"}
        values: 8x4 stale
    alert_rule_test:
      - {eval_time: 9m, alertname: MusterAcceleratorsAreStuck, exp_alerts: []}
      - eval_time: 10m
        alertname: MusterAcceleratorsAreStuck
        exp_alerts:
          - exp_labels: {severity: warning, namespace: vision, resource: nvidia.com/gpu, cause: image-pull}
            exp_annotations:
              summary: Workloads in vision are stuck by image-pull, and hold 104 nvidia.com/gpu. Run "muster status -n vision --stuck".
      - {eval_time: 25m, alertname: MusterAcceleratorsAreStuck, exp_alerts: []}

  - name: only workloads with a cause count, and two leaders do not count them twice
    interval: 1m
    input_series:
      - {series: 'muster_workloads{pod="a", kind="Job", state="pending", cause="quota"}', values: 2x29 stale}
      - {series: 'muster_workloads{pod="b", kind="Job", state="pending", cause="quota"}', values: _x30 2x10}
      - {series: 'muster_workloads{pod="b", kind="JobSet", state="pending", cause="quota"}', values: _x30 1x10}
      - {series: 'muster_workloads{pod="a", kind="Job", state="queued"}', values: 50x40}
    alert_rule_test:
      - {eval_time: 29m, alertname: MusterWorkloadsAreStuck, exp_alerts: []}
      - eval_time: 31m
        alertname: MusterWorkloadsAreStuck
        exp_alerts:
          - exp_labels: {severity: info, cause: quota}
            exp_annotations: {summary: 'Workloads stuck by quota: 3. Run "muster status -A --stuck".'}

  - name: the leader goes, and then the last replica
    interval: 1m
    input_series:
      - {series: 'muster_build_info{pod="a"}', values: 1x10 stale}
      - {series: 'muster_leader{pod="a"}', values: 1x4 0x5 stale}
    alert_rule_test:
      - {eval_time: 6m, alertname: MusterHasNoLeader, exp_alerts: []}
      - eval_time: 7m
        alertname: MusterHasNoLeader
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No replica reconciles, so new gangs get no group and stay Pending."}
      - {eval_time: 12m, alertname: MusterDown, exp_alerts: []}
      - eval_time: 13m
        alertname: MusterDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No Muster replica is running. Enabled namespaces get no new workloads or pods.}

  - name: all is well for half an hour, and then nothing is
    interval: 1m
    input_series:
      - {series: 'apiserver_admission_webhook_rejection_count{name="pods.muster.dev", error_type="calling_webhook_error"}', values: 0x30 1+1x30}
      - {series: 'apiserver_admission_webhook_rejection_count{name="pods.muster.dev", error_type="no_error"}', values: 0+1x61}
      - {series: 'apiserver_admission_webhook_rejection_count{name="other.example.com", error_type="calling_webhook_error"}', values: 0+1x61}
      - {series: 'muster_certificate_expiry_timestamp_seconds{pod="a"}', values: 261000x61}
      - {series: 'muster_admission_duration_seconds_bucket{webhook="validate", le="0.1"}', values: 0+60x30 1800x30}
      - {series: 'muster_admission_duration_seconds_bucket{webhook="validate", le="1"}', values: 0+60x61}
      - {series: 'muster_admission_duration_seconds_bucket{webhook="validate", le="+Inf"}', values: 0+60x61}
      - {series: 'controller_runtime_reconcile_errors_total{controller="muster"}', values: 0x30 1+1x30}
    alert_rule_test:
      - {eval_time: 30m, alertname: MusterUnreachable, exp_alerts: []}
      - {eval_time: 30m, alertname: MusterCertificateExpiresSoon, exp_alerts: []}
      - {eval_time: 30m, alertname: MusterAdmissionIsSlow, exp_alerts: []}
      - {eval_time: 30m, alertname: MusterReconcileFails, exp_alerts: []}
      - eval_time: 60m
        alertname: MusterUnreachable
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The API server cannot call Muster. Check the firewall and the caBundle.}
      - eval_time: 60m
        alertname: MusterCertificateExpiresSoon
        exp_alerts:
          - exp_labels: {severity: warning, pod: a}
            exp_annotations: {summary: "A replica has no serving certificate, or one that expires within three days. Its log says why."}
      - eval_time: 60m
        alertname: MusterAdmissionIsSlow
        exp_alerts:
          - exp_labels: {severity: warning, webhook: validate}
            exp_annotations: {summary: One admission in a hundred takes more than half a second.}
      - eval_time: 60m
        alertname: MusterReconcileFails
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The reconciler keeps failing. The leader's log and the workloads' Events say why."}
