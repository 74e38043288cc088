# Ten of Muster's rules, for JobSet alone: the templates, and then a constraint for each.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetnamelength}
spec:
  crd: {spec: {names: {kind: JobSetNameLength}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetnamelength

        violation[{"msg": msg}] {
          job := input.review.object.spec.replicatedJobs[_]
          last_job := object.get(job, "replicas", 1) - 1
          last_pod := object.get(job.template.spec, "completions", 1) - 1
          name := sprintf("%v-%v-%v-%v-abcde", [input.review.object.metadata.name, job.name, last_job, last_pod])
          count(name) > 63
          msg := sprintf("the pod name %v is longer than 63 characters", [name])
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetcontainername}
spec:
  crd: {spec: {names: {kind: JobSetContainerName}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetcontainername

        violation[{"msg": msg}] {
          container := input.review.object.spec.replicatedJobs[_].template.spec.template.spec.containers[_]
          not regex.match("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", container.name)
          msg := sprintf("the container name %v is not a DNS label", [container.name])
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetimage}
spec:
  crd: {spec: {names: {kind: JobSetImage}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetimage

        violation[{"msg": "a container has no image"}] {
          container := input.review.object.spec.replicatedJobs[_].template.spec.template.spec.containers[_]
          object.get(container, "image", "") == ""
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetrestartpolicy}
spec:
  crd: {spec: {names: {kind: JobSetRestartPolicy}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetrestartpolicy

        violation[{"msg": "a Job's pods may not have the restart policy Always"}] {
          input.review.object.spec.replicatedJobs[_].template.spec.template.spec.restartPolicy == "Always"
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetvolumemount}
spec:
  crd: {spec: {names: {kind: JobSetVolumeMount}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetvolumemount

        violation[{"msg": msg}] {
          pod := input.review.object.spec.replicatedJobs[_].template.spec.template.spec
          volumes := {volume.name | volume := pod.volumes[_]}
          mount := pod.containers[_].volumeMounts[_]
          not volumes[mount.name]
          msg := sprintf("no volume is called %v", [mount.name])
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetacceleratorlimit}
spec:
  crd: {spec: {names: {kind: JobSetAcceleratorLimit}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetacceleratorlimit

        violation[{"msg": msg}] {
          resources := input.review.object.spec.replicatedJobs[_].template.spec.template.spec.containers[_].resources
          resources.requests[name]
          contains(name, "/")
          not resources.limits[name]
          msg := sprintf("%v needs a limit", [name])
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetrequestabovelimit}
spec:
  crd: {spec: {names: {kind: JobSetRequestAboveLimit}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetrequestabovelimit

        violation[{"msg": msg}] {
          resources := input.review.object.spec.replicatedJobs[_].template.spec.template.spec.containers[_].resources
          units.parse(sprintf("%v", [resources.requests[name]])) > units.parse(sprintf("%v", [resources.limits[name]]))
          msg := sprintf("the request for %v is above its limit", [name])
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetrequiredlabel}
spec:
  crd: {spec: {names: {kind: JobSetRequiredLabel}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetrequiredlabel

        violation[{"msg": "the label team is required"}] {
          not input.review.object.metadata.labels.team
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetmaxpods}
spec:
  crd: {spec: {names: {kind: JobSetMaxPods}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetmaxpods

        violation[{"msg": "at most 20000 pods are allowed"}] {
          sum([pods |
            job := input.review.object.spec.replicatedJobs[_]
            pods := object.get(job, "replicas", 1) * object.get(job.template.spec, "parallelism", 1)
          ]) > 20000
        }
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: jobsetmaxgpus}
spec:
  crd: {spec: {names: {kind: JobSetMaxGpus}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package jobsetmaxgpus

        violation[{"msg": "at most 100000 GPUs are allowed"}] {
          sum([gpus |
            job := input.review.object.spec.replicatedJobs[_]
            each := to_number(job.template.spec.template.spec.containers[_].resources.limits["nvidia.com/gpu"])
            gpus := each * object.get(job, "replicas", 1) * object.get(job.template.spec, "parallelism", 1)
          ]) > 100000
        }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetNameLength
metadata: {name: name-length}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetContainerName
metadata: {name: container-name}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetImage
metadata: {name: image}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetRestartPolicy
metadata: {name: restart-policy}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetVolumeMount
metadata: {name: volume-mount}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetAcceleratorLimit
metadata: {name: accelerator-limit}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetRequestAboveLimit
metadata: {name: request-above-limit}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetRequiredLabel
metadata: {name: required-label}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetMaxPods
metadata: {name: max-pods}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: JobSetMaxGpus
metadata: {name: max-gpus}
spec:
  match: {kinds: [{apiGroups: [jobset.x-k8s.io], kinds: [JobSet]}]}
