package sample

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/workload/kinds"
)

// The smallest workload of each kind that has each of its usual roles, with one pod in each.
var (
	Job = start("batch/v1", "Job", "main", "spec", "spec", "spec.template").
		With("$pod.restartPolicy", "Never")
	CronJob = start("batch/v1", "CronJob", "main", "spec.jobTemplate.spec", "spec.jobTemplate.spec", "spec.jobTemplate.spec.template").
		With("$pod.restartPolicy", "Never").With("spec.schedule", `"* * * * *"`)
	JobSet = start("jobset.x-k8s.io/v1alpha2", "JobSet", "main", "spec.replicatedJobs[0]", "spec.replicatedJobs[0].template.spec", "spec.replicatedJobs[0].template.spec.template").
		With("$role.name", "work")
	LeaderWorkerSet = start("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "main", "spec.leaderWorkerTemplate", "", "spec.leaderWorkerTemplate.workerTemplate").
			With("$role.size", "2")
	MPIJob     = replicated("v2beta1", "MPIJob", "main", "mpiReplicaSpecs", "Launcher")
	PyTorchJob = replicated("v1", "PyTorchJob", "pytorch", "pytorchReplicaSpecs", "Master")
	TFJob      = replicated("v1", "TFJob", "tensorflow", "tfReplicaSpecs", "Chief")
	XGBoostJob = replicated("v1", "XGBoostJob", "xgboost", "xgbReplicaSpecs", "Master")
	PaddleJob  = replicated("v1", "PaddleJob", "paddle", "paddleReplicaSpecs", "Master")
	JAXJob     = replicated("v1", "JAXJob", "jax", "jaxReplicaSpecs", "")
	MPIJobV1   = replicated("v1", "MPIJob", "main", "mpiReplicaSpecs", "Launcher")
)

// VolcanoJob is apart from All, since only the full tests run its controller.
var VolcanoJob = start("batch.volcano.sh/v1alpha1", "Job", "main", "spec.tasks[0]", "", "spec.tasks[0].template").
	With("$role.name", "work").With("$role.replicas", "1").With("$pod.restartPolicy", "Never")

// Others returns the built-in kinds that All leaves out, and that package build cannot make.
func Others() []Manifest {
	return append(Ray(), TrainJob, PatchedTrainJob, VolcanoJob)
}

// All returns the manifest of every kind whose controller the usual test cluster runs.
func All() []Manifest {
	return slices.Concat([]Manifest{Job, CronJob, JobSet, LeaderWorkerSet, MPIJob, MPIJobV1}, Kubeflow())
}

// Kubeflow returns the kinds that have a Service for each pod.
func Kubeflow() []Manifest {
	return []Manifest{PyTorchJob, TFJob, XGBoostJob, PaddleJob, JAXJob}
}

// String names the kind, with the version where two kinds share a name.
func (m Manifest) String() string {
	if m.Kind.Kind == "MPIJob" {
		return m.Kind.Kind + " " + m.Kind.Version
	}
	return m.Kind.DisplayName()
}

func start(apiVersion, kind, container, role, job, template string) Manifest {
	m := Manifest{Kind: kinds.Builtin().Get(schema.FromAPIVersionAndKind(apiVersion, kind)), Container: container, role: role, job: job, template: template}
	return m.With("apiVersion", apiVersion).With("kind", kind).With("metadata.name", "train").
		With("$main", fmt.Sprintf("{name: %s, image: trainer}", container))
}

func replicated(version, kind, container, specs, leader string) Manifest {
	role := "spec." + specs + "[Worker]"
	m := start("kubeflow.org/"+version, kind, container, role, "", role+".template").With("$role.replicas", "1")
	m.roles = "spec." + specs
	if leader == "" {
		return m
	}
	m.leader = m.roles + "[" + leader + "]"
	return m.Copy("$role", "$leader")
}
