# The name is valid, but each pod's Service, NAME-worker-N, would be longer than 63 characters.
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata:
  name: classify-images-resnet50-imagenet-mixed-precision-run-0042
spec:
  paddleReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: paddle
              image: busybox:1.37
