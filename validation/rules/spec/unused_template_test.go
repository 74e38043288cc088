package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestUnusedTemplate(t *testing.T) {
	ruletest.Run(t, "unused-template", []ruletest.Pair{
		{Name: "replicated job switched off", Of: sample.TwoStages.With("$role.replicas", "0"), Field: "$main.image", Bad: "", Good: "a"},
		{Name: "its Job", Of: sample.TwoStages.With("$role.replicas", "0"), Field: "$job.backoffLimit", Bad: "-1", Good: "1"},
		{Name: "no workers", Of: sample.WithLeader.With("$role.size", "1"), Field: "$pod.restartPolicy", Bad: "Never", Good: "Always"},
		{
			Name: "role without pods", Of: sample.MPIJobV1.With("$role.replicas", "0"),
			Field: "$main.resources.limits[memory]", Bad: "512m", Good: "512Mi",
		},
	})
}
