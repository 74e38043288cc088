package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestReplicaCount(t *testing.T) {
	ruletest.Run(t, "replica-count",
		ruletest.ForKinds(append(sample.Kubeflow(), sample.JobSet, sample.MPIJob, sample.MPIJobV1), ruletest.Pair{Name: "negative", Field: "$role.replicas", Bad: "-1", Good: "1"}),
		ruletest.ForKinds(append(sample.MPIKinds, sample.PyTorchJob, sample.XGBoostJob), ruletest.Pair{Name: "two leaders", Field: "$leader.replicas", Bad: "2", Good: "1", Says: "must be 1"}),
		ruletest.ForKinds([]sample.Manifest{sample.PyTorchJob, sample.XGBoostJob}, ruletest.Pair{Name: "master's count unwritten", Field: "$leader.replicas", Bad: "", Good: "1"}),
		[]ruletest.Pair{
			{Name: "no workers", Of: sample.PyTorchJob, Field: "$role.replicas", Bad: "0", Good: ""},
			{Name: "workers' count unwritten", Of: sample.MPIJob, Field: "$role.replicas", Bad: "", Good: "1"},
			{Name: "empty group", Of: sample.LeaderWorkerSet, Field: "$role.size", Bad: "0", Good: "1"},
			{Name: "too many groups", Of: sample.LeaderWorkerSet, Field: "spec.replicas", Bad: "1000001", Good: "1000000"},
			{
				Name: "too many pods", Of: sample.JobSet.With("$job.parallelism", "2").With("$job.completions", "2"),
				Field: "$role.replicas", Bad: "1073741824", Good: "1073741823",
			},
			{
				Name: "too many to restart singly", Of: sample.JobSet.With("spec.failurePolicy.rules", "[{action: RestartJob}]"),
				Field: "$role.replicas", Bad: "1025", Good: "1024",
			},
		},
	)
}
