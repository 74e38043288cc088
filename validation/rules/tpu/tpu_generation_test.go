package tpu_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUGeneration(t *testing.T) {
	ruletest.Run(t, "tpu-generation", []ruletest.Pair{
		{Name: "unknown", Of: sample.OnTPUs(sample.Job, "", "2x2", "4"), Field: sample.AcceleratorField, Bad: "tpu-v6e", Good: "tpu-v6e-slice", Says: "TPU v6e is tpu-v6e-slice"},
		{Name: "no generation to judge by", Of: sample.OnTPUs(sample.Job, "", "", "4"), Field: sample.TopologyField, Bad: "four", Good: "2x2"},
	})
}
