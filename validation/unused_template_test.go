package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestUnusedTemplate(t *testing.T) {
	testPairs(t, "unused-template", []pair{
		{name: "replicated job switched off", of: twoStages.With("$role.replicas", "0"), field: "$main.image", bad: "", good: "a"},
		{name: "its Job", of: twoStages.With("$role.replicas", "0"), field: "$job.backoffLimit", bad: "-1", good: "1"},
		{name: "no workers", of: withLeader.With("$role.size", "1"), field: "$pod.restartPolicy", bad: "Never", good: "Always"},
		{
			name: "role without pods", of: sample.MPIJobV1.With("$role.replicas", "0"),
			field: "$main.resources.limits[memory]", bad: "512m", good: "512Mi",
		},
	})
}
