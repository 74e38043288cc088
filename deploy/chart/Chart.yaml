apiVersion: v2
name: muster
description: Admission webhook that defaults and validates distributed jobs
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
keywords: [admission-webhook, batch, gang-scheduling, jobset, kubeflow, leaderworkerset]
