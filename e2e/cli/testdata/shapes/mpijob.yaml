apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: mpi-open}
spec:
  slotsPerWorker: 2
  mpiReplicaSpecs:
    Launcher: {replicas: 1, template: {spec: {$main}}}
    Worker: {replicas: 2, template: {spec: {$main}}}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: mpi-intel}
spec:
  mpiImplementation: Intel
  sshAuthMountPath: /home/user/.ssh
  mpiReplicaSpecs:
    Launcher: {replicas: 1, template: {spec: {$main}}}
    Worker: {replicas: 1, template: {spec: {$main}}}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: mpi-mpich}
spec:
  mpiImplementation: MPICH
  mpiReplicaSpecs:
    Launcher: {replicas: 1, restartPolicy: Never, template: {spec: {$main}}}
    Worker: {replicas: 1, template: {spec: {$main}}}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: mpi-working-launcher}
spec:
  runLauncherAsWorker: true
  mpiReplicaSpecs:
    Launcher: {replicas: 1, template: {spec: {$main}}}
    Worker: {replicas: 1, template: {spec: {$main}}}
