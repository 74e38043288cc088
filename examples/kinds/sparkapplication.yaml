apiVersion: muster.dev/v1alpha1
kind: WorkloadKind
metadata:
  name: sparkapplications.sparkoperator.k8s.io
spec:
  group: sparkoperator.k8s.io
  version: v1beta2
  kind: SparkApplication
  resource: sparkapplications
  # The image, the memory and much else lie outside the templates. Memory is in the JVM's units, so it is left out below.
  partial: true
  roles:
    - name: driver
      template: spec.driver.template
      resources:
        - {name: cpu, quantity: spec.driver.cores}
        - {name: cpu, quantity: spec.driver.coreRequest}
        - {nameFrom: spec.driver.gpu.name, quantity: spec.driver.gpu.quantity}
    - name: executor
      template: spec.executor.template
      replicas: spec.executor.instances
      maxReplicas: spec.dynamicAllocation.maxExecutors
      late: true
      resources:
        - {name: cpu, quantity: spec.executor.cores}
        - {name: cpu, quantity: spec.executor.coreRequest}
        - {nameFrom: spec.executor.gpu.name, quantity: spec.executor.gpu.quantity}
  volumes:
    - list: spec.volumes
  pods:
    nameLabel: sparkoperator.k8s.io/app-name
    roleLabel: spark-role
  maxNameLength: 63
  suspend: spec.suspend
  succeeded: {field: status.applicationState.state, values: [COMPLETED]}
  failed: {field: status.applicationState.state, values: [FAILED]}
  ttlSecondsAfterFinished: spec.timeToLiveSeconds
