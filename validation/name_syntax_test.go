package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNameSyntax(t *testing.T) {
	testPairs(t, "name-syntax",
		forKinds(sample.All(), pair{name: "no name", field: "metadata.name", bad: "", good: "a"}),
		forKinds(sample.All(), pair{name: "capitals", field: "metadata.name", bad: "Train", good: "train"}),
		forKinds(append(sample.Kubeflow(), sample.JobSet, sample.LeaderWorkerSet, sample.MPIJob), pair{name: "leading digit", field: "metadata.name", bad: "1a", good: "a1"}),
		forKinds([]sample.Manifest{sample.Job, sample.CronJob, sample.MPIJobV1}, pair{name: "underscore where dots and digits do", field: "metadata.name", bad: "1_a", good: "1.a"}),
		[]pair{
			{name: "dots in host names", of: indexedJob, field: "metadata.name", bad: "a.b", good: "a-b", says: "dots"},
			{
				name: "prefix with a leading digit", of: sample.JobSet.With("metadata.name", ""),
				field: "metadata.generateName", bad: "1a-", good: "a1-",
			},
		},
	)
}
