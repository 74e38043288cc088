package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestElasticSize(t *testing.T) {
	testPairs(t, "elastic-size", []pair{
		{name: "master not counted", of: sample.PyTorchJob, field: "spec.elasticPolicy", bad: "{}", good: "{maxReplicas: 2}"},
		{name: "more pods than the maximum", of: elasticJob, field: "spec.elasticPolicy.maxReplicas", bad: "1", good: "2"},
		{
			name: "the command has its own range", of: elasticJob.With("$main.args", "[--nnodes=2]"),
			field: "spec.elasticPolicy.minReplicas", bad: "3", good: "2",
		},
		{
			name: "a range that nothing reads", of: sample.PaddleJob.With("spec.elasticPolicy.maxReplicas", "2"),
			field: "spec.elasticPolicy.minReplicas", bad: "3", good: "2",
		},
	})
}
