package spec_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestUnknownRole(t *testing.T) {
	ruletest.Run(t, "unknown-role", []ruletest.Pair{
		{
			Name: "another kind's role", Of: sample.PyTorchJob,
			Field: "$roles[Launcher]", Bad: fmt.Sprintf(sample.RoleBody, "pytorch"), Good: "", Says: "use Master or Worker",
		},
		{
			Name: "wrong case", Of: sample.JAXJob.With("$role", ""),
			Field: "$roles", Bad: "{worker: " + fmt.Sprintf(sample.RoleBody, "jax") + "}", Good: "{Worker: " + fmt.Sprintf(sample.RoleBody, "jax") + "}", At: "$roles[worker]", Says: `did you mean "Worker"`,
		},
		{
			Name: "required role misspelt", Of: sample.MPIJobV1,
			Field: "$roles", Bad: "{Laucher: " + fmt.Sprintf(sample.RoleBody, "main") + "}", Good: "{Launcher: " + fmt.Sprintf(sample.RoleBody, "main") + "}", At: "$roles[Laucher]",
		},
	})
}
