package spec_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMissingRole(t *testing.T) {
	ruletest.Run(t, "missing-role",
		ruletest.ForKinds(sample.MPIKinds, ruletest.Pair{Name: "no launcher", Field: "$leader", Bad: "", Good: fmt.Sprintf(sample.RoleBody, "main")}),
		ruletest.ForKinds(sample.MPIKinds, ruletest.Pair{Name: "blank launcher", Field: "$leader", Bad: "null", Good: fmt.Sprintf(sample.RoleBody, "main")}),
		ruletest.ForKinds([]sample.Manifest{sample.PyTorchJob.With("$role", ""), sample.PaddleJob.With("$role", "")}, ruletest.Pair{Name: "elastic without workers", Field: "spec.elasticPolicy", Bad: "{}", Good: "", At: "$role"}),
		[]ruletest.Pair{
			{
				Name: "launcher in lower case", Of: sample.MPIJob,
				Field: "$roles", Bad: "{launcher: " + fmt.Sprintf(sample.RoleBody, "main") + "}", Good: "{Launcher: " + fmt.Sprintf(sample.RoleBody, "main") + "}", At: "$roles[launcher]",
			},
			{Name: "no master", Of: sample.XGBoostJob, Field: "$leader", Bad: "", Good: fmt.Sprintf(sample.RoleBody, "xgboost")},
			{Name: "no role", Of: sample.JAXJob, Field: "$role", Bad: "", Good: fmt.Sprintf(sample.RoleBody, "jax"), At: "$roles"},
			{
				Name: "no replicated job", Of: sample.TwoStages.With("spec.replicatedJobs[1]", ""),
				Field: "$role", Bad: "", Good: "{name: a, template: {spec: {template: {spec: {containers: [{name: a, image: a}]}}}}}", At: "spec.replicatedJobs",
			},
		},
	)
}
