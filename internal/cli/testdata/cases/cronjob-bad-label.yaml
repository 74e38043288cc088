# expect: deny spec.jobTemplate.spec.template
# A label value must end in a letter or a digit.
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        metadata: {labels: {branch: fix-}}
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: example.com/train:1
