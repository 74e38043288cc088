package validation_test

import "testing"

func TestElasticBounds(t *testing.T) {
	testPairs(t, "elastic-bounds", []pair{
		{
			name: "minimum above maximum", of: elasticJob.With("spec.elasticPolicy.maxReplicas", "2").With("spec.elasticPolicy.metrics", "[]"),
			field: "spec.elasticPolicy.minReplicas", bad: "3", good: "2",
		},
		{
			name: "minimum of zero", of: elasticJob.With("spec.elasticPolicy.maxReplicas", "2"),
			field: "spec.elasticPolicy.minReplicas", bad: "0", good: "1",
		},
		{
			name: "minimum above the pods", of: elasticJob.With("spec.elasticPolicy.maxReplicas", "4"),
			field: "spec.elasticPolicy.minReplicas", bad: "3", good: "2",
		},
		{name: "minimum taken from the maximum", of: elasticJob, field: "spec.elasticPolicy.maxReplicas", bad: "3", good: "2"},
		{
			name: "nothing scales it up", of: elasticJob.With("spec.elasticPolicy.minReplicas", "3"),
			field: "spec.elasticPolicy.metrics", bad: "", good: "[]", at: "spec.elasticPolicy.minReplicas",
		},
	})
}
