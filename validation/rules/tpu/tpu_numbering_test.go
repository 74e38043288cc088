package tpu_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUNumbering(t *testing.T) {
	ruletest.Run(t, "tpu-numbering", []ruletest.Pair{
		{
			Name: "one pod too many", Of: sample.OnTPUs(sample.LeaderWorkerSet, "tpu-v4-podslice", "2x2x2", "4").With("$role.subGroupPolicy.subGroupSize", "2"),
			Field: "$role.size", Bad: "5", Good: "4", At: "$role.subGroupPolicy.subGroupSize",
		},
		{
			Name: "one pod too few", Of: sample.OnTPUs(sample.WithLeader, "tpu-v4-podslice", "2x2x2", "4").With("$role.subGroupPolicy.subGroupSize", "2"),
			Field: "$role.size", Bad: "4", Good: "5", At: "$role.subGroupPolicy.subGroupSize",
		},
		{
			Name: "init container", Of: sample.OnTPUs(sample.LeaderWorkerSet, "", "", "4").With("$pod.initContainers", "[{name: a, image: a}]"),
			Field: "$pod.initContainers[0].resources", Bad: "{limits: {google.com/tpu: 4}}", Good: "{}",
		},
		{
			Name: "unlike the leader", Of: sample.OnTPUs(sample.LeaderWorkerSet, "", "", "2").Copy("$template", "$role.leaderTemplate"),
			Field: "$pod.containers[1]", Bad: "{name: a, image: a, resources: {limits: {google.com/tpu: 2}}}", Good: "{name: a, image: a}", At: "$pod.containers",
		},
	})
}
