package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestOverriddenRestart(t *testing.T) {
	testPairs(t, "overridden-restart", []pair{
		{name: "replaced by the default", of: sample.PyTorchJob, field: "$pod.restartPolicy", bad: "Never", good: "OnFailure"},
		{name: "invalid and replaced", of: sample.MPIJob, field: "$pod.restartPolicy", bad: "ExitCode", good: "Never"},
	})
}
