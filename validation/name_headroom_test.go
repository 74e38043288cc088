package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNameHeadroom(t *testing.T) {
	testPairs(t, "name-headroom", []pair{
		{
			name: "surge", of: sample.LeaderWorkerSet.Named(50).With("spec.replicas", "10"),
			field: "spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge", bad: "1", good: "0", at: "metadata.name", says: "at most 49",
		},
		{
			name: "scaled to zero", of: sample.LeaderWorkerSet.With("spec.replicas", "0"),
			field: "metadata.name", bad: sample.Letters(51), good: sample.Letters(50),
		},
		{name: "host names", of: sample.MPIJobV1, field: "metadata.name", bad: sample.Letters(55), good: sample.Letters(54)},
	})
}
