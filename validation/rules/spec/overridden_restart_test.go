package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestOverriddenRestart(t *testing.T) {
	ruletest.Run(t, "overridden-restart", []ruletest.Pair{
		{Name: "replaced by the default", Of: sample.PyTorchJob, Field: "$pod.restartPolicy", Bad: "Never", Good: "OnFailure"},
		{Name: "invalid and replaced", Of: sample.MPIJob, Field: "$pod.restartPolicy", Bad: "ExitCode", Good: "Never"},
	})
}
