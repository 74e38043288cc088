# A label's value may not hold a slash, so the API server would refuse every pod.
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  name: bad-label
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 2
      template:
        metadata:
          labels:
            model: google/gemma
        spec:
          containers:
            - name: jax
              image: busybox:1.37
