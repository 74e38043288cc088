# expect: deny spec.template.spec.containers[0].resources
# The suffix m means a thousandth, so this is less than one byte.
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: example.com/train:1
          resources: {limits: {memory: 800m}}
