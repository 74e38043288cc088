package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestSubgroupSize(t *testing.T) {
	testPairs(t, "subgroup-size", []pair{
		{
			name: "unset", of: sample.LeaderWorkerSet.With("$role.subGroupPolicy", "{}"),
			field: "$role.subGroupPolicy.subGroupSize", bad: "", good: "1",
		},
		{name: "zero", of: sample.LeaderWorkerSet, field: "$role.subGroupPolicy.subGroupSize", bad: "0", good: "1"},
		{name: "above the size", of: sample.LeaderWorkerSet, field: "$role.subGroupPolicy.subGroupSize", bad: "3", good: "2"},
		{
			name: "no divisor", of: sample.LeaderWorkerSet.With("$role.size", "5"),
			field: "$role.subGroupPolicy.subGroupSize", bad: "3", good: "4",
		},
		{
			name: "leader excluded", of: sample.LeaderWorkerSet.With("$role.size", "4").With("$role.subGroupPolicy.subGroupPolicyType", "LeaderExcluded"),
			field: "$role.subGroupPolicy.subGroupSize", bad: "2", good: "3",
		},
	})
}
