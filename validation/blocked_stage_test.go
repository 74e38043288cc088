package validation_test

import "testing"

func TestBlockedStage(t *testing.T) {
	testPairs(t, "blocked-stage", []pair{
		{
			name: "waits for itself", of: twoStages,
			field: "spec.replicatedJobs[1].dependsOn", bad: "[{name: then, status: Ready}]", good: "[{name: work, status: Ready}]",
		},
		{
			name: "waits for a Job without pods", of: twoStages.With("$job.parallelism", "0").With("$job.completions", "1"),
			field: "spec.replicatedJobs[1].dependsOn", bad: "[{name: work, status: Complete}]", good: "[{name: work, status: Ready}]",
		},
		{
			name: "success comes first", of: twoStages.With("spec.replicatedJobs[1].dependsOn", "[{name: work, status: Complete}]"),
			field: "spec.successPolicy", bad: "{operator: All, targetReplicatedJobs: [work]}", good: "{operator: All, targetReplicatedJobs: [then]}",
		},
		{
			name: "any success ends it", of: twoStages.With("spec.replicatedJobs[1].dependsOn", "[{name: work, status: Complete}]"),
			field: "spec.successPolicy", bad: "{operator: Any}", good: "{operator: All}",
		},
	})
}
