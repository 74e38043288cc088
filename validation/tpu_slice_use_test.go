package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUSliceUse(t *testing.T) {
	testPairs(t, "tpu-slice-use", []pair{
		{
			name: "part of a host", of: onTPUs(sample.Job, "tpu-v6e-slice", "2x2", ""),
			field: "$main.resources.limits[google.com/tpu]", bad: "2", good: "4", at: "$main.resources",
		},
		{
			name: "two slices", of: onTPUs(indexedJob, "tpu-v6e-slice", "4x4", "4"),
			field: "spec.parallelism", bad: "8", good: "4", says: "2 slices",
		},
		{
			name: "own variables", of: onTPUs(indexedJob, "tpu-v6e-slice", "4x4", "4").With("$main.env[0].name", "TPU_PROCESS_BOUNDS"),
			field: "spec.parallelism", bad: "1", good: "8",
		},
		{
			name: "variables in a script", of: onTPUs(indexedJob, "tpu-v6e-slice", "4x4", "4").With("$main.args", "[export TPU_VISIBLE_CHIPS=0]"),
			field: "spec.parallelism", bad: "1", good: "4",
		},
		{name: "half of a wide host", of: onTPUs(indexedJob, "tpu-v6e-slice", "2x4", "4"), field: "spec.parallelism", bad: "1", good: "2"},
		{name: "no generation to judge by", of: onTPUs(indexedJob, "", "4x4", "4"), field: "spec.parallelism", bad: "3", good: "4"},
	})
}

func TestRolesThatShareASliceAreOnlyWarnedOf(t *testing.T) {
	m := onTPUs(sample.JobSet, "tpu-v4-podslice", "2x2x2", "4").Copy("$role", "spec.replicatedJobs[1]").With("$role.name", "leader")
	if found := workloadFindings(t, m); len(found) != 2 || found[0].Rule != "tpu-slice-use" {
		t.Errorf("want a warning for each role, got %q", found)
	}
}
