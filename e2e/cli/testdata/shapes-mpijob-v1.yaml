apiVersion: kubeflow.org/v1
kind: MPIJob
metadata: {name: mpi-gpus}
spec:
  slotsPerWorker: 2
  mpiReplicaSpecs:
    Launcher: {replicas: 1, template: {spec: {$main}}}
    Worker: {replicas: 2, template: {spec: {$main}}}
---
apiVersion: kubeflow.org/v1
kind: MPIJob
metadata: {name: mpi-plain}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template: {spec: {containers: [{name: main, image: "trainer:1", command: [mpirun, train], env: [{name: I_MPI_HYDRA_BOOTSTRAP, value: ssh}]}]}}
    Worker: {replicas: 1, restartPolicy: ExitCode, template: {spec: {$main}}}
