package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNoPods(t *testing.T) {
	ruletest.Run(t, "no-pods", []ruletest.Pair{
		{Name: "no parallelism", Of: sample.Job, Field: "spec.parallelism", Bad: "0", Good: "1"},
		{Name: "no replicas", Of: sample.JobSet, Field: "$role.replicas", Bad: "0", Good: "1"},
	})
}

func TestSomeZeroCountsPass(t *testing.T) {
	ruletest.WantNoFinding(t, sample.TwoStages.With("$role.replicas", "0"))
	ruletest.WantNoFinding(t, sample.LeaderWorkerSet.With("spec.replicas", "0"))
}
