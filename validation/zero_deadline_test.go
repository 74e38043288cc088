package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestZeroDeadline(t *testing.T) {
	testPairs(t, "zero-deadline",
		forKinds([]sample.Manifest{sample.Job, sample.CronJob, sample.JobSet}, pair{name: "of a Job", field: "$job.activeDeadlineSeconds", bad: "0", good: "1"}),
		forKinds(append(sample.Kubeflow(), mpiKinds...), pair{name: "of a run", field: "spec.runPolicy.activeDeadlineSeconds", bad: "-1", good: "1"}),
	)
}
