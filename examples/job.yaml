# Four workers that only make sense together. A Job is a gang only when it asks to be one.
apiVersion: batch/v1
kind: Job
metadata:
  name: simulate
  annotations:
    muster.dev/gang: "true"
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: worker
          image: busybox:1.37
          command: [sh, -c, 'echo "rank $MUSTER_RANK follows $MUSTER_LEADER_ADDRESS"']
