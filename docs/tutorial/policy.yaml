apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: platform}
spec:
  job: {ttlSecondsAfterFinished: 3600}    # a default
  limits:
    maxResources: {nvidia.com/gpu: 64}    # for one whole job
  stuck: {after: 10s}                     # 5m unless you say
