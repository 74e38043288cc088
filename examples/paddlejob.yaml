# Two workers in collective mode. Each prints what it would meet the other with.
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata:
  name: classify
spec:
  paddleReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: paddle
              image: busybox:1.37
              command: [printenv, PADDLE_MASTER, PADDLE_NNODES]
