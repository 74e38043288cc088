# Two volumes are mounted at one path, so the API server would refuse every worker. The master would wait for ever.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: one-path
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: busybox:1.37
    Worker:
      replicas: 3
      template:
        spec:
          containers:
            - name: pytorch
              image: busybox:1.37
              volumeMounts:
                - {name: cache, mountPath: /scratch}
                - {name: output, mountPath: /scratch}
          volumes:
            - {name: cache, emptyDir: {}}
            - {name: output, emptyDir: {}}
