package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestBlockedStage(t *testing.T) {
	ruletest.Run(t, "blocked-stage", []ruletest.Pair{
		{
			Name: "waits for itself", Of: sample.TwoStages,
			Field: "spec.replicatedJobs[1].dependsOn", Bad: "[{name: then, status: Ready}]", Good: "[{name: work, status: Ready}]",
		},
		{
			Name: "waits for a Job without pods", Of: sample.TwoStages.With("$job.parallelism", "0").With("$job.completions", "1"),
			Field: "spec.replicatedJobs[1].dependsOn", Bad: "[{name: work, status: Complete}]", Good: "[{name: work, status: Ready}]",
		},
		{
			Name: "success comes first", Of: sample.TwoStages.With("spec.replicatedJobs[1].dependsOn", "[{name: work, status: Complete}]"),
			Field: "spec.successPolicy", Bad: "{operator: All, targetReplicatedJobs: [work]}", Good: "{operator: All, targetReplicatedJobs: [then]}",
		},
		{
			Name: "any success ends it", Of: sample.TwoStages.With("spec.replicatedJobs[1].dependsOn", "[{name: work, status: Complete}]"),
			Field: "spec.successPolicy", Bad: "{operator: Any}", Good: "{operator: All}",
		},
	})
}
