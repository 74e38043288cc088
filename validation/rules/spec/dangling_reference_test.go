package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDanglingReference(t *testing.T) {
	ruletest.Run(t, "dangling-reference", []ruletest.Pair{
		{
			Name: "misspelt dependency", Of: sample.TwoStages.With("spec.replicatedJobs[1].dependsOn[0].status", "Ready"),
			Field: "spec.replicatedJobs[1].dependsOn[0].name", Bad: "works", Good: "work", Says: `did you mean "work"`,
		},
		{
			Name: "success target", Of: sample.JobSet.With("spec.successPolicy.operator", "All"),
			Field: "spec.successPolicy.targetReplicatedJobs[0]", Bad: "other", Good: "work",
		},
		{
			Name: "coordinator", Of: sample.JobSet.With("$job.completions", "1"),
			Field: "spec.coordinator.replicatedJob", Bad: "other", Good: "work",
		},
	})
}
