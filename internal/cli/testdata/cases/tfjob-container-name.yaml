# expect: deny spec.tfReplicaSpecs[Worker].template.spec.containers
# The operator looks for a container called tensorflow.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: train}
spec:
  tfReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: main
              image: example.com/train:1
