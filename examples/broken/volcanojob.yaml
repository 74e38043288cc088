# Volcano checks only the name of pod 0. The host names from pod 10 on are too long, so the gang would never be whole.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: nightly-distillation-of-the-large-translation-model-v2
spec:
  plugins:
    svc: []
  tasks:
    - name: worker
      replicas: 12
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.37
