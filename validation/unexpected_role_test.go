package validation_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestUnexpectedRole(t *testing.T) {
	testPairs(t, "unexpected-role",
		forKinds([]sample.Manifest{sample.MPIJob, sample.PyTorchJob}, pair{name: "nothing written", field: "$role", bad: "null", good: ""}),
		[]pair{
			{
				name: "ignored", of: sample.MPIJob,
				field: "$roles[worker]", bad: fmt.Sprintf(roleBody, "main"), good: "", says: `did you mean "Worker"`,
			},
			{name: "pods for an unknown task", of: sample.TFJob, field: "$roles[Server]", bad: fmt.Sprintf(roleBody, "tensorflow"), good: ""},
		},
	)
}

func TestRoleWhoseCaseIsMendedPasses(t *testing.T) {
	wantNoFinding(t, sample.TFJob.Copy("$role", "$roles[ps]"))
}
