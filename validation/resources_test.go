package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestResources(t *testing.T) {
	testPairs(t, "resources",
		forKinds(sample.All(), pair{
			name:  "request above limit",
			field: "$main.resources", bad: "{requests: {cpu: 2}, limits: {cpu: 1}}", good: "{requests: {cpu: 1}, limits: {cpu: 1}}", at: "$main.resources.requests", says: "lower the request",
		}),
		forKinds(sample.All(), pair{
			name:  "device without a limit",
			field: "$main.resources", bad: "{requests: {nvidia.com/gpu: 1}}", good: "{limits: {nvidia.com/gpu: 1}}", at: "$main.resources.limits", says: "add a limit",
		}),
	)
}
