package spec_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDuplicateRole(t *testing.T) {
	ruletest.Run(t, "duplicate-role", []ruletest.Pair{
		{Name: "by case", Of: sample.TFJob, Field: "$roles[WORKER]", Bad: fmt.Sprintf(sample.RoleBody, "tensorflow"), Good: ""},
		{Name: "by case", Of: sample.PyTorchJob, Field: "$roles[worker]", Bad: fmt.Sprintf(sample.RoleBody, "pytorch"), Good: ""},
		{Name: "two chiefs", Of: sample.TFJob, Field: "$roles[Master]", Bad: fmt.Sprintf(sample.RoleBody, "tensorflow"), Good: ""},
		{Name: "same name", Of: sample.TwoStages, Field: "spec.replicatedJobs[1].name", Bad: "work", Good: "then", At: "spec.replicatedJobs[1]"},
	})
}
