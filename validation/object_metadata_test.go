package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestObjectMetadata(t *testing.T) {
	testPairs(t, "object-metadata",
		forKinds(sample.All(), pair{name: "own label", field: "metadata.labels[team]", bad: "a-", good: "a"}),
		[]pair{
			{
				name: "label of each run", of: sample.CronJob,
				field: "spec.jobTemplate.metadata.labels[team]", bad: sample.Letters(64), good: sample.Letters(63),
			},
			{
				name: "annotation of each Job", of: sample.JobSet,
				field: "$role.template.metadata.annotations", bad: "{a b: c}", good: "{a: b c}", at: "$role.template.metadata.annotations[a b]",
			},
		},
	)
}
