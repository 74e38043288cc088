package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestElasticBounds(t *testing.T) {
	ruletest.Run(t, "elastic-bounds", []ruletest.Pair{
		{
			Name: "minimum above maximum", Of: sample.ElasticJob.With("spec.elasticPolicy.maxReplicas", "2").With("spec.elasticPolicy.metrics", "[]"),
			Field: "spec.elasticPolicy.minReplicas", Bad: "3", Good: "2",
		},
		{
			Name: "minimum of zero", Of: sample.ElasticJob.With("spec.elasticPolicy.maxReplicas", "2"),
			Field: "spec.elasticPolicy.minReplicas", Bad: "0", Good: "1",
		},
		{
			Name: "minimum above the pods", Of: sample.ElasticJob.With("spec.elasticPolicy.maxReplicas", "4"),
			Field: "spec.elasticPolicy.minReplicas", Bad: "3", Good: "2",
		},
		{Name: "minimum taken from the maximum", Of: sample.ElasticJob, Field: "spec.elasticPolicy.maxReplicas", Bad: "3", Good: "2"},
		{
			Name: "nothing scales it up", Of: sample.ElasticJob.With("spec.elasticPolicy.minReplicas", "3"),
			Field: "spec.elasticPolicy.metrics", Bad: "", Good: "[]", At: "spec.elasticPolicy.minReplicas",
		},
	})
}
