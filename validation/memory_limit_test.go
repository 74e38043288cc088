package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMemoryLimit(t *testing.T) {
	testPairs(t, "memory-limit",
		forKinds(sample.All(), pair{name: "millibytes", field: "$main.resources.limits[memory]", bad: "512m", good: "512M", says: "did you mean 512Mi?"}),
		[]pair{
			{name: "no unit", of: sample.Job, field: "$main.resources.limits[memory]", bad: "4096", good: "1181116006400m", says: "4096 bytes"},
			{name: "of the pod", of: sample.Job, field: "$pod.resources.limits[memory]", bad: "100m", good: "100Mi"},
		},
	)
}
