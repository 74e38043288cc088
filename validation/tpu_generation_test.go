package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUGeneration(t *testing.T) {
	testPairs(t, "tpu-generation", []pair{
		{name: "unknown", of: onTPUs(sample.Job, "", "2x2", "4"), field: acceleratorField, bad: "tpu-v6e", good: "tpu-v6e-slice"},
		{name: "no generation to judge by", of: onTPUs(sample.Job, "", "", "4"), field: topologyField, bad: "four", good: "2x2"},
	})
}
