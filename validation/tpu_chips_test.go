package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUChips(t *testing.T) {
	testPairs(t, "tpu-chips", []pair{
		{
			name: "the whole slice in one pod", of: onTPUs(sample.Job, "tpu-v5p-slice", "2x2x1", ""),
			field: "$main.resources.limits[google.com/tpu]", bad: "8", good: "4", at: "$main.resources",
		},
		{
			name: "one wide host", of: onTPUs(sample.Job, "tpu-v6e-slice", "2x4", ""),
			field: "$main.resources.limits[google.com/tpu]", bad: "16", good: "8", at: "$main.resources",
		},
		{
			name: "no topology", of: onTPUs(sample.Job, "tpu-v6e-slice", "", ""),
			field: "$main.resources.limits[google.com/tpu]", bad: "16", good: "8", at: "$main.resources",
		},
	})
}
