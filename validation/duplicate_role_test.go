package validation_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDuplicateRole(t *testing.T) {
	testPairs(t, "duplicate-role", []pair{
		{name: "by case", of: sample.TFJob, field: "$roles[WORKER]", bad: fmt.Sprintf(roleBody, "tensorflow"), good: ""},
		{name: "by case", of: sample.PyTorchJob, field: "$roles[worker]", bad: fmt.Sprintf(roleBody, "pytorch"), good: ""},
		{name: "two chiefs", of: sample.TFJob, field: "$roles[Master]", bad: fmt.Sprintf(roleBody, "tensorflow"), good: ""},
		{name: "same name", of: twoStages, field: "spec.replicatedJobs[1].name", bad: "work", good: "then", at: "spec.replicatedJobs[1]"},
	})
}
