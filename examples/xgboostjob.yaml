# A master and two workers. Each prints what it would meet the others with.
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  name: boost
spec:
  xgbReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: xgboost
              image: busybox:1.37
              command: [printenv, RANK, WORLD_SIZE, MASTER_ADDR]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: xgboost
              image: busybox:1.37
              command: [printenv, RANK, WORLD_SIZE, MASTER_ADDR]
