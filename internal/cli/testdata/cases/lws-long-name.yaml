# expect: deny metadata.name
# The workers' revision label would pass 63 characters.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: multilingual-speech-recognition-serving-europe-canary}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - name: main
            image: example.com/train:1
