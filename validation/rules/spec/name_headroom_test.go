package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNameHeadroom(t *testing.T) {
	ruletest.Run(t, "name-headroom", []ruletest.Pair{
		{
			Name: "surge", Of: sample.LeaderWorkerSet.Named(50).With("spec.replicas", "10"),
			Field: "spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge", Bad: "1", Good: "0", At: "metadata.name", Says: "at most 49",
		},
		{
			Name: "scaled to zero", Of: sample.LeaderWorkerSet.With("spec.replicas", "0"),
			Field: "metadata.name", Bad: sample.Letters(51), Good: sample.Letters(50),
		},
		{Name: "host names", Of: sample.MPIJobV1, Field: "metadata.name", Bad: sample.Letters(55), Good: sample.Letters(54)},
	})
}
