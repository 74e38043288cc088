apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: "$KUBECONFIG", qps: 500, burst: 1000}
leaderElection: {leaderElect: false}
profiles:
- schedulerName: scheduler-plugins-scheduler
  plugins:
    multiPoint:
      enabled: [{name: Coscheduling}]
    queueSort: &coscheduling-order
      enabled: [{name: Coscheduling}]
      disabled: [{name: "*"}]
# This profile enforces no gang. It shares the queue, though, and a queue has one order.
- schedulerName: default-scheduler
  plugins:
    queueSort: *coscheduling-order
