package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestResources(t *testing.T) {
	ruletest.Run(t, "resources",
		ruletest.ForKinds(sample.All(), ruletest.Pair{
			Name:  "request above limit",
			Field: "$main.resources", Bad: "{requests: {cpu: 2}, limits: {cpu: 1}}", Good: "{requests: {cpu: 1}, limits: {cpu: 1}}", At: "$main.resources.requests", Says: "lower the request",
		}),
		ruletest.ForKinds(sample.All(), ruletest.Pair{
			Name:  "device without a limit",
			Field: "$main.resources", Bad: "{requests: {nvidia.com/gpu: 1}}", Good: "{limits: {nvidia.com/gpu: 1}}", At: "$main.resources.limits", Says: "add a limit",
		}),
	)
}
