package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDoubtfulQuantity(t *testing.T) {
	ruletest.Run(t, "doubtful-quantity", []ruletest.Pair{
		{Name: "CPUs", Of: sample.Job, Field: "$main.resources.limits[cpu]", Bad: "500Mi", Good: "500m"},
		{Name: "request", Of: sample.Job, Field: "$main.resources.requests[memory]", Bad: "512m", Good: "512Mi"},
		{Name: "storage", Of: sample.Job, Field: "$main.resources.limits[ephemeral-storage]", Bad: "10", Good: "10Gi"},
		{
			Name: "volume", Of: sample.Job.With("$pod.volumes[0].name", "a"),
			Field: "$pod.volumes[0].emptyDir.sizeLimit", Bad: "64m", Good: "64Ki",
		},
	})
}
