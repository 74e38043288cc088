package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDoubtfulQuantity(t *testing.T) {
	testPairs(t, "doubtful-quantity", []pair{
		{name: "CPUs", of: sample.Job, field: "$main.resources.limits[cpu]", bad: "500Mi", good: "500m"},
		{name: "request", of: sample.Job, field: "$main.resources.requests[memory]", bad: "512m", good: "512Mi"},
		{name: "storage", of: sample.Job, field: "$main.resources.limits[ephemeral-storage]", bad: "10", good: "10Gi"},
		{
			name: "volume", of: sample.Job.With("$pod.volumes[0].name", "a"),
			field: "$pod.volumes[0].emptyDir.sizeLimit", bad: "64m", good: "64Ki",
		},
	})
}
