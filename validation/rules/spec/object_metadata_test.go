package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestObjectMetadata(t *testing.T) {
	ruletest.Run(t, "object-metadata",
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "own label", Field: "metadata.labels[team]", Bad: "a-", Good: "a"}),
		[]ruletest.Pair{
			{
				Name: "label of each run", Of: sample.CronJob,
				Field: "spec.jobTemplate.metadata.labels[team]", Bad: sample.Letters(64), Good: sample.Letters(63),
			},
			{
				Name: "annotation of each Job", Of: sample.JobSet,
				Field: "$role.template.metadata.annotations", Bad: "{a b: c}", Good: "{a: b c}", At: "$role.template.metadata.annotations[a b]",
			},
		},
	)
}
