package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUNumbering(t *testing.T) {
	testPairs(t, "tpu-numbering", []pair{
		{
			name: "one pod too many", of: onTPUs(sample.LeaderWorkerSet, "tpu-v4-podslice", "2x2x2", "4").With("$role.subGroupPolicy.subGroupSize", "2"),
			field: "$role.size", bad: "5", good: "4", at: "$role.subGroupPolicy.subGroupSize",
		},
		{
			name: "one pod too few", of: onTPUs(withLeader, "tpu-v4-podslice", "2x2x2", "4").With("$role.subGroupPolicy.subGroupSize", "2"),
			field: "$role.size", bad: "4", good: "5", at: "$role.subGroupPolicy.subGroupSize",
		},
		{
			name: "init container", of: onTPUs(sample.LeaderWorkerSet, "", "", "4").With("$pod.initContainers", "[{name: a, image: a}]"),
			field: "$pod.initContainers[0].resources", bad: "{limits: {google.com/tpu: 4}}", good: "{}",
		},
		{
			name: "unlike the leader", of: onTPUs(sample.LeaderWorkerSet, "", "", "2").Copy("$template", "$role.leaderTemplate"),
			field: "$pod.containers[1]", bad: "{name: a, image: a, resources: {limits: {google.com/tpu: 2}}}", good: "{name: a, image: a}", at: "$pod.containers",
		},
	})
}
