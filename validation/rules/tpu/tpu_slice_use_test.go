package tpu_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUSliceUse(t *testing.T) {
	ruletest.Run(t, "tpu-slice-use", []ruletest.Pair{
		{
			Name: "part of a host", Of: sample.OnTPUs(sample.Job, "tpu-v6e-slice", "2x2", ""),
			Field: "$main.resources.limits[google.com/tpu]", Bad: "2", Good: "4", At: "$main.resources",
		},
		{
			Name: "two slices", Of: sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "4x4", "4"),
			Field: "spec.parallelism", Bad: "8", Good: "4", Says: "2 slices",
		},
		{
			Name: "own variables", Of: sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "4x4", "4").With("$main.env[0].name", "TPU_PROCESS_BOUNDS"),
			Field: "spec.parallelism", Bad: "1", Good: "8",
		},
		{
			Name: "variables in a script", Of: sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "4x4", "4").With("$main.args", "[export TPU_VISIBLE_CHIPS=0]"),
			Field: "spec.parallelism", Bad: "1", Good: "4",
		},
		{Name: "half of a wide host", Of: sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "2x4", "4"), Field: "spec.parallelism", Bad: "1", Good: "2"},
		{Name: "no generation to judge by", Of: sample.OnTPUs(sample.IndexedJob, "", "4x4", "4"), Field: "spec.parallelism", Bad: "3", Good: "4"},
	})
}

func TestRolesThatShareASliceAreOnlyWarnedOf(t *testing.T) {
	m := sample.OnTPUs(sample.JobSet, "tpu-v4-podslice", "2x2x2", "4").Copy("$role", "spec.replicatedJobs[1]").With("$role.name", "leader")
	if found := ruletest.Findings(t, m); len(found) != 2 || found[0].Rule != "tpu-slice-use" {
		t.Errorf("want a warning for each role, got %q", found)
	}
}
