package validation_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMissingRole(t *testing.T) {
	testPairs(t, "missing-role",
		forKinds(mpiKinds, pair{name: "no launcher", field: "$leader", bad: "", good: fmt.Sprintf(roleBody, "main")}),
		forKinds(mpiKinds, pair{name: "blank launcher", field: "$leader", bad: "null", good: fmt.Sprintf(roleBody, "main")}),
		forKinds([]sample.Manifest{sample.PyTorchJob.With("$role", ""), sample.PaddleJob.With("$role", "")}, pair{name: "elastic without workers", field: "spec.elasticPolicy", bad: "{}", good: "", at: "$role"}),
		[]pair{
			{
				name: "launcher in lower case", of: sample.MPIJob,
				field: "$roles", bad: "{launcher: " + fmt.Sprintf(roleBody, "main") + "}", good: "{Launcher: " + fmt.Sprintf(roleBody, "main") + "}", at: "$roles[launcher]",
			},
			{name: "no master", of: sample.XGBoostJob, field: "$leader", bad: "", good: fmt.Sprintf(roleBody, "xgboost")},
			{name: "no role", of: sample.JAXJob, field: "$role", bad: "", good: fmt.Sprintf(roleBody, "jax"), at: "$roles"},
			{
				name: "no replicated job", of: twoStages.With("spec.replicatedJobs[1]", ""),
				field: "$role", bad: "", good: "{name: a, template: {spec: {template: {spec: {containers: [{name: a, image: a}]}}}}}", at: "spec.replicatedJobs",
			},
		},
	)
}
