package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUHosts(t *testing.T) {
	testPairs(t, "tpu-hosts", []pair{
		{
			name: "too few", of: onTPUs(indexedJob, "tpu-v6e-slice", "4x4", "4"),
			field: "spec.parallelism", bad: "3", good: "4", says: "4 hosts",
		},
		{name: "too many", of: onTPUs(indexedJob, "tpu-v6e-slice", "4x4", "4"), field: "spec.parallelism", bad: "5", good: "4"},
		{
			name: "Jobs do not add up", of: onTPUs(sample.JobSet, "tpu-v6e-slice", "4x4", "4").With("$role.replicas", "2").With("$job.completions", "4"),
			field: "$job.parallelism", bad: "2", good: "4",
		},
		{name: "leader without chips", of: onTPUs(withLeader, "tpu-v6e-slice", "4x4", "4"), field: "$role.size", bad: "4", good: "5"},
		{
			name: "subgroups", of: onTPUs(sample.LeaderWorkerSet, "tpu-v6e-slice", "4x4", "4").With("$role.size", "8"),
			field: "$role.subGroupPolicy.subGroupSize", bad: "2", good: "4",
		},
		{
			name: "launcher without chips", of: onTPUs(sample.MPIJob, "tpu-v4-podslice", "2x2x2", "4"),
			field: "$role.replicas", bad: "1", good: "2",
		},
	})
}

func TestEnvFromMayMakeTheShapeRight(t *testing.T) {
	short := onTPUs(indexedJob, "tpu-v6e-slice", "4x4", "4").With("spec.parallelism", "1")
	for sources, want := range map[string]string{
		"[{configMapRef: {name: a}}]":               "tpu-slice-use",
		"[{secretRef: {name: a}, prefix: TPU_}]":    "tpu-slice-use",
		"[{configMapRef: {name: a}, prefix: APP_}]": "tpu-hosts",
	} {
		if found := workloadFindings(t, short.With("$main.envFrom", sources)); len(found) != 1 || found[0].Rule != want {
			t.Errorf("with %s: want only %s, got %q", sources, want, found)
		}
	}
}
