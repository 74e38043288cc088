# expect: deny spec.mpiReplicaSpecs[Worker].template.spec.containers[0].volumeMounts[0]
# Keys are case-sensitive, so this mount has no path.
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
      template:
        spec:
          containers:
            - name: main
              image: example.com/train:1
              volumeMounts: [{name: scratch, MountPath: /scratch}]
          volumes: [{name: scratch, emptyDir: {}}]
