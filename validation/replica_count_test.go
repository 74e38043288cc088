package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestReplicaCount(t *testing.T) {
	testPairs(t, "replica-count",
		forKinds(append(sample.Kubeflow(), sample.JobSet, sample.MPIJob, sample.MPIJobV1), pair{name: "negative", field: "$role.replicas", bad: "-1", good: "1"}),
		forKinds(append(mpiKinds, sample.PyTorchJob, sample.XGBoostJob), pair{name: "two leaders", field: "$leader.replicas", bad: "2", good: "1", says: "must be 1"}),
		forKinds([]sample.Manifest{sample.PyTorchJob, sample.XGBoostJob}, pair{name: "master's count unwritten", field: "$leader.replicas", bad: "", good: "1"}),
		[]pair{
			{name: "no workers", of: sample.PyTorchJob, field: "$role.replicas", bad: "0", good: ""},
			{name: "workers' count unwritten", of: sample.MPIJob, field: "$role.replicas", bad: "", good: "1"},
			{name: "empty group", of: sample.LeaderWorkerSet, field: "$role.size", bad: "0", good: "1"},
			{name: "too many groups", of: sample.LeaderWorkerSet, field: "spec.replicas", bad: "1000001", good: "1000000"},
			{
				name: "too many pods", of: sample.JobSet.With("$job.parallelism", "2").With("$job.completions", "2"),
				field: "$role.replicas", bad: "1073741824", good: "1073741823",
			},
			{
				name: "too many to restart singly", of: sample.JobSet.With("spec.failurePolicy.rules", "[{action: RestartJob}]"),
				field: "$role.replicas", bad: "1025", good: "1024",
			},
		},
	)
}
