package tpu_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUChips(t *testing.T) {
	ruletest.Run(t, "tpu-chips", []ruletest.Pair{
		{
			Name: "the whole slice in one pod", Of: sample.OnTPUs(sample.Job, "tpu-v5p-slice", "2x2x1", ""),
			Field: "$main.resources.limits[google.com/tpu]", Bad: "8", Good: "4", At: "$main.resources",
		},
		{
			Name: "one wide host", Of: sample.OnTPUs(sample.Job, "tpu-v6e-slice", "2x4", ""),
			Field: "$main.resources.limits[google.com/tpu]", Bad: "16", Good: "8", At: "$main.resources",
		},
		{
			Name: "no topology", Of: sample.OnTPUs(sample.Job, "tpu-v6e-slice", "", ""),
			Field: "$main.resources.limits[google.com/tpu]", Bad: "16", Good: "8", At: "$main.resources",
		},
	})
}
