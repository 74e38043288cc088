package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNoPods(t *testing.T) {
	testPairs(t, "no-pods", []pair{
		{name: "no parallelism", of: sample.Job, field: "spec.parallelism", bad: "0", good: "1"},
		{name: "no replicas", of: sample.JobSet, field: "$role.replicas", bad: "0", good: "1"},
	})
}

func TestSomeZeroCountsPass(t *testing.T) {
	wantNoFinding(t, twoStages.With("$role.replicas", "0"))
	wantNoFinding(t, sample.LeaderWorkerSet.With("spec.replicas", "0"))
}
