package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestZeroDeadline(t *testing.T) {
	ruletest.Run(t, "zero-deadline",
		ruletest.ForKinds([]sample.Manifest{sample.Job, sample.CronJob, sample.JobSet}, ruletest.Pair{Name: "of a Job", Field: "$job.activeDeadlineSeconds", Bad: "0", Good: "1"}),
		ruletest.ForKinds(append(sample.Kubeflow(), sample.MPIKinds...), ruletest.Pair{Name: "of a run", Field: "spec.runPolicy.activeDeadlineSeconds", Bad: "-1", Good: "1"}),
	)
}
