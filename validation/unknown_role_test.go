package validation_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestUnknownRole(t *testing.T) {
	testPairs(t, "unknown-role", []pair{
		{
			name: "another kind's role", of: sample.PyTorchJob,
			field: "$roles[Launcher]", bad: fmt.Sprintf(roleBody, "pytorch"), good: "", says: "use Master or Worker",
		},
		{
			name: "wrong case", of: sample.JAXJob.With("$role", ""),
			field: "$roles", bad: "{worker: " + fmt.Sprintf(roleBody, "jax") + "}", good: "{Worker: " + fmt.Sprintf(roleBody, "jax") + "}", at: "$roles[worker]", says: `did you mean "Worker"`,
		},
		{
			name: "required role misspelt", of: sample.MPIJobV1,
			field: "$roles", bad: "{Laucher: " + fmt.Sprintf(roleBody, "main") + "}", good: "{Launcher: " + fmt.Sprintf(roleBody, "main") + "}", at: "$roles[Laucher]",
		},
	})
}
