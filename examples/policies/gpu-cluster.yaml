# A GPU cluster: jobs with accelerators start as gangs, on the tainted GPU nodes,
# with enough shared memory and with scratch space of their own.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata:
  name: gpu-cluster
spec:
  match:
    namespaceSelector:
      matchLabels: {platform: gpu}
    usesAccelerators: true
  gang:
    backend: scheduler-plugins
    timeoutSeconds: 300
    disruptionBudget: true
  pod:
    sharedMemory: true
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    volumes:
      - name: scratch
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests: {storage: 100Gi}
  container:
    env:
      - {name: NCCL_DEBUG, value: WARN}
    volumeMounts:
      - {name: scratch, mountPath: /scratch}
  limits:
    maxPods: 512
    maxResources: {nvidia.com/gpu: 256}
