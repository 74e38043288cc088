package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDoubtfulValue(t *testing.T) {
	testPairs(t, "doubtful-value",
		forKinds([]sample.Manifest{sample.TFJob, sample.JAXJob}, pair{name: "role without pods", field: "$role.replicas", bad: "0", good: "1", says: "stray pod"}),
		forKinds(mpiKinds, pair{name: "no slots", field: "spec.slotsPerWorker", bad: "0", good: "1"}),
		forKinds(sample.Kubeflow(), pair{name: "clean-up", field: "spec.runPolicy.cleanPodPolicy", bad: "Everything", good: "All"}),
		[]pair{
			{name: "own gang above the pods", of: sample.Job, field: "spec.scheduling.schedulingPolicy.gang.minCount", bad: "2", good: "1"},
			{
				name: "launcher policy", of: sample.MPIJob,
				field: "spec.launcherCreationPolicy", bad: "atStartup", good: "AtStartup", says: `did you mean "AtStartup"`,
			},
			{name: "workers' count unwritten", of: sample.MPIJobV1, field: "$role.replicas", bad: "", good: "1"},
			{name: "main container", of: sample.MPIJobV1, field: "spec.mainContainer", bad: "other", good: "main"},
			{
				name: "manager", of: sample.JAXJob,
				field: "spec.runPolicy.managedBy", bad: "example.com/a", good: "kubeflow.org/training-operator",
			},
			{name: "two chiefs", of: sample.TFJob, field: "$leader.replicas", bad: "2", good: "1"},
			{name: "processes", of: sample.PyTorchJob, field: "spec.nprocPerNode", bad: "all", good: `"8"`},
		},
	)
}
