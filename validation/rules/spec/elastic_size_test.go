package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestElasticSize(t *testing.T) {
	ruletest.Run(t, "elastic-size", []ruletest.Pair{
		{Name: "master not counted", Of: sample.PyTorchJob, Field: "spec.elasticPolicy", Bad: "{}", Good: "{maxReplicas: 2}"},
		{Name: "more pods than the maximum", Of: sample.ElasticJob, Field: "spec.elasticPolicy.maxReplicas", Bad: "1", Good: "2"},
		{
			Name: "the command has its own range", Of: sample.ElasticJob.With("$main.args", "[--nnodes=2]"),
			Field: "spec.elasticPolicy.minReplicas", Bad: "3", Good: "2",
		},
		{
			Name: "a range that nothing reads", Of: sample.PaddleJob.With("spec.elasticPolicy.maxReplicas", "2"),
			Field: "spec.elasticPolicy.minReplicas", Bad: "3", Good: "2",
		},
	})
}
