# Two workers. Each prints what it would meet the other with.
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  name: pretrain
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: jax
              image: busybox:1.37
              command: [printenv, PROCESS_ID, COORDINATOR_ADDRESS]
