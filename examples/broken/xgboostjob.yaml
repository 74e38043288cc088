# The workers ask for more memory than their limit. The master would start, and wait for them for ever.
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  name: over-limit
spec:
  xgbReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: xgboost
              image: busybox:1.37
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: xgboost
              image: busybox:1.37
              resources:
                requests: {memory: 16Gi}
                limits: {memory: 8Gi}
