package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNameSyntax(t *testing.T) {
	ruletest.Run(t, "name-syntax",
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "no name", Field: "metadata.name", Bad: "", Good: "a"}),
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "capitals", Field: "metadata.name", Bad: "Train", Good: "train"}),
		ruletest.ForKinds(append(sample.Kubeflow(), sample.JobSet, sample.LeaderWorkerSet, sample.MPIJob), ruletest.Pair{Name: "leading digit", Field: "metadata.name", Bad: "1a", Good: "a1"}),
		ruletest.ForKinds([]sample.Manifest{sample.Job, sample.CronJob, sample.MPIJobV1}, ruletest.Pair{Name: "underscore where dots and digits do", Field: "metadata.name", Bad: "1_a", Good: "1.a"}),
		[]ruletest.Pair{
			{Name: "dots in host names", Of: sample.IndexedJob, Field: "metadata.name", Bad: "a.b", Good: "a-b", Says: "dots"},
			{
				Name: "prefix with a leading digit", Of: sample.JobSet.With("metadata.name", ""),
				Field: "metadata.generateName", Bad: "1a-", Good: "a1-",
			},
		},
	)
}
