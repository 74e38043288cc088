package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMemoryLimit(t *testing.T) {
	ruletest.Run(t, "memory-limit",
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "millibytes", Field: "$main.resources.limits[memory]", Bad: "512m", Good: "512M", Says: "did you mean 512Mi?"}),
		[]ruletest.Pair{
			{Name: "no unit", Of: sample.Job, Field: "$main.resources.limits[memory]", Bad: "4096", Good: "1181116006400m", Says: "4096 bytes"},
			{Name: "of the pod", Of: sample.Job, Field: "$pod.resources.limits[memory]", Bad: "100m", Good: "100Mi"},
		},
	)
}
