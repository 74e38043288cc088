# The mount is called "data" and the volume "dataset", so the API server would refuse every pod.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: lost-volume
spec:
  tfReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: tensorflow
              image: busybox:1.37
              volumeMounts:
                - {name: data, mountPath: /data}
          volumes:
            - {name: dataset, emptyDir: {}}
