# A chief, a parameter server and two workers. Each prints what it would meet the others with.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: recommend
spec:
  tfReplicaSpecs:
    Chief:
      replicas: 1
      template:
        spec:
          containers:
            - name: tensorflow
              image: busybox:1.37
              command: [printenv, TF_CONFIG]
    PS:
      replicas: 1
      template:
        spec:
          containers:
            - name: tensorflow
              image: busybox:1.37
              command: [printenv, TF_CONFIG]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: tensorflow
              image: busybox:1.37
              command: [printenv, TF_CONFIG]
