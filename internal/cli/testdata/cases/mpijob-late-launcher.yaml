# expect: warn spec.runPolicy.schedulingPolicy
# The minimum counts a launcher that comes only once the workers are Ready.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: train}
spec:
  launcherCreationPolicy: WaitForWorkersReady
  runPolicy: {schedulingPolicy: {minAvailable: 3}}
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
      template:
        spec:
          containers:
            - name: main
              image: example.com/train:1
