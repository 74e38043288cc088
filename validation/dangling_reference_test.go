package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDanglingReference(t *testing.T) {
	testPairs(t, "dangling-reference", []pair{
		{
			name: "misspelt dependency", of: twoStages.With("spec.replicatedJobs[1].dependsOn[0].status", "Ready"),
			field: "spec.replicatedJobs[1].dependsOn[0].name", bad: "works", good: "work", says: `did you mean "work"`,
		},
		{
			name: "success target", of: sample.JobSet.With("spec.successPolicy.operator", "All"),
			field: "spec.successPolicy.targetReplicatedJobs[0]", bad: "other", good: "work",
		},
		{
			name: "coordinator", of: sample.JobSet.With("$job.completions", "1"),
			field: "spec.coordinator.replicatedJob", bad: "other", good: "work",
		},
	})
}
