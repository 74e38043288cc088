package spec_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestUnexpectedRole(t *testing.T) {
	ruletest.Run(t, "unexpected-role",
		ruletest.ForKinds([]sample.Manifest{sample.MPIJob, sample.PyTorchJob}, ruletest.Pair{Name: "nothing written", Field: "$role", Bad: "null", Good: ""}),
		[]ruletest.Pair{
			{
				Name: "ignored", Of: sample.MPIJob,
				Field: "$roles[worker]", Bad: fmt.Sprintf(sample.RoleBody, "main"), Good: "", Says: `did you mean "Worker"`,
			},
			{Name: "pods for an unknown task", Of: sample.TFJob, Field: "$roles[Server]", Bad: fmt.Sprintf(sample.RoleBody, "tensorflow"), Good: ""},
		},
	)
}

func TestRoleWhoseCaseIsMendedPasses(t *testing.T) {
	ruletest.WantNoFinding(t, sample.TFJob.Copy("$role", "$roles[ps]"))
}
