package sample

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/workload/kinds"
)

const trainerVersion = "trainer.kubeflow.org/v1alpha1"

var (
	// TrainJob has no template, and so is not among [All]. It names [TrainingRuntime].
	TrainJob = Manifest{Kind: kinds.Builtin().Get(schema.FromAPIVersionAndKind(trainerVersion, "TrainJob")), Container: "node"}.
			With("apiVersion", trainerVersion).With("kind", "TrainJob").With("metadata.name", "train").
			With("spec.runtimeRef", "{kind: TrainingRuntime, name: torch}").With("spec.trainer.numNodes", "2")
	// TrainingRuntime is no workload, and has no Kind.
	TrainingRuntime = start(trainerVersion, "TrainingRuntime", "node", runtimeJob, runtimeJob+".template.spec", runtimeJob+".template.spec.template").
			With("metadata.name", "torch").With("spec.mlPolicy.torch", "{}").With("$role.name", "node").With(StepLabel, "trainer")
	// MPIRuntime has a launcher after its workers.
	MPIRuntime = TrainingRuntime.With("spec.mlPolicy", "{mpi: {}}").Copy("$role", SecondJob).With(SecondJob+".name", "launcher").With(StepLabel, "")
)

// Places in a runtime, and in a TrainJob's first patch of its first job.
const (
	runtimeJob = "spec.template.spec.replicatedJobs[0]"
	SecondJob  = "spec.template.spec.replicatedJobs[1]"
	StepLabel  = "$role.template.metadata.labels[trainer.kubeflow.org/trainjob-ancestor-step]"
	PatchedJob = "spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs[0]"
	PatchedPod = PatchedJob + ".template.spec.template.spec"
)

// PatchedTrainJob has a patch of the job node, with nothing in it.
var PatchedTrainJob = TrainJob.With("spec.runtimePatches[0].manager", "example.com/team").With(PatchedJob+".name", "node")

// WithInitializer adds to a runtime of one job the job of an initializer, such as dataset-initializer.
func WithInitializer(runtime Manifest, name string) Manifest {
	const pod = SecondJob + ".template.spec.template.spec"
	return runtime.With(SecondJob, "{name: "+name+", template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: "+name+"}}}}").
		With(pod+".containers", "[{name: "+name+", image: fetch, volumeMounts: [{name: initializer, mountPath: /workspace}]}]").
		With(pod+".volumes", "[{name: initializer, emptyDir: {}}]")
}
