package tpu_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUHosts(t *testing.T) {
	ruletest.Run(t, "tpu-hosts", []ruletest.Pair{
		{
			Name: "too few", Of: sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "4x4", "4"),
			Field: "spec.parallelism", Bad: "3", Good: "4", Says: "4 hosts",
		},
		{Name: "too many", Of: sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "4x4", "4"), Field: "spec.parallelism", Bad: "5", Good: "4"},
		{
			Name: "Jobs do not add up", Of: sample.OnTPUs(sample.JobSet, "tpu-v6e-slice", "4x4", "4").With("$role.replicas", "2").With("$job.completions", "4"),
			Field: "$job.parallelism", Bad: "2", Good: "4",
		},
		{Name: "leader without chips", Of: sample.OnTPUs(sample.WithLeader, "tpu-v6e-slice", "4x4", "4"), Field: "$role.size", Bad: "4", Good: "5"},
		{
			Name: "subgroups", Of: sample.OnTPUs(sample.LeaderWorkerSet, "tpu-v6e-slice", "4x4", "4").With("$role.size", "8"),
			Field: "$role.subGroupPolicy.subGroupSize", Bad: "2", Good: "4",
		},
		{
			Name: "launcher without chips", Of: sample.OnTPUs(sample.MPIJob, "tpu-v4-podslice", "2x2x2", "4"),
			Field: "$role.replicas", Bad: "1", Good: "2",
		},
	})
}

func TestEnvFromMayMakeTheShapeRight(t *testing.T) {
	short := sample.OnTPUs(sample.IndexedJob, "tpu-v6e-slice", "4x4", "4").With("spec.parallelism", "1")
	for sources, want := range map[string]string{
		"[{configMapRef: {name: a}}]":               "tpu-slice-use",
		"[{secretRef: {name: a}, prefix: TPU_}]":    "tpu-slice-use",
		"[{configMapRef: {name: a}, prefix: APP_}]": "tpu-hosts",
	} {
		if found := ruletest.Findings(t, short.With("$main.envFrom", sources)); len(found) != 1 || found[0].Rule != want {
			t.Errorf("with %s: want only %s, got %q", sources, want, found)
		}
	}
}
