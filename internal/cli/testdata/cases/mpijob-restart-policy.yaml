# expect: deny spec.mpiReplicaSpecs[Worker].restartPolicy
# The operator takes only Never and OnFailure.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: train}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: main
              image: example.com/train:1
    Worker:
      replicas: 2
      restartPolicy: Always
      template:
        spec:
          containers:
            - name: main
              image: example.com/train:1
