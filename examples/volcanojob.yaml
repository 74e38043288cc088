# A master and three workers, which Volcano starts as a gang. Each prints what its plugin gives it to meet the others with.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: distill
spec:
  plugins:
    pytorch: []
  tasks:
    - name: master
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.37
              command: [printenv, RANK, WORLD_SIZE, MASTER_ADDR]
    - name: worker
      replicas: 3
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.37
              command: [printenv, RANK, WORLD_SIZE, MASTER_ADDR]
