# A batch platform: no retries, requests equal to limits, a pull secret, a host mount,
# and a step that fetches the team's code before the job starts.
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata:
  name: batch-platform
spec:
  match:
    namespaceSelector:
      matchLabels: {platform: batch}
  job:
    backoffLimit: 0
    ttlSecondsAfterFinished: 86400
    activeDeadlineSeconds: 43200
  pod:
    restartPolicy: Never
    enableServiceLinks: false
    imagePullSecrets:
      - name: registry
    volumes:
      - name: datasets
        hostPath: {path: /mnt/datasets}
      - name: code
        emptyDir: {}
    initContainers:
      - name: prefetch
        image: registry.example.com/platform/prefetch:1
        args: [/code]
  container:
    requestsEqualLimits: true
    downwardEnv: true
    volumeMounts:
      - {name: datasets, mountPath: /datasets, readOnly: true}
      - {name: code, mountPath: /code}
  limits:
    maxActiveDeadlineSeconds: 86400
    requiredLabels: [team]
