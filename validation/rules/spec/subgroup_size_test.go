package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestSubgroupSize(t *testing.T) {
	ruletest.Run(t, "subgroup-size", []ruletest.Pair{
		{
			Name: "unset", Of: sample.LeaderWorkerSet.With("$role.subGroupPolicy", "{}"),
			Field: "$role.subGroupPolicy.subGroupSize", Bad: "", Good: "1",
		},
		{Name: "zero", Of: sample.LeaderWorkerSet, Field: "$role.subGroupPolicy.subGroupSize", Bad: "0", Good: "1"},
		{Name: "above the size", Of: sample.LeaderWorkerSet, Field: "$role.subGroupPolicy.subGroupSize", Bad: "3", Good: "2"},
		{
			Name: "no divisor", Of: sample.LeaderWorkerSet.With("$role.size", "5"),
			Field: "$role.subGroupPolicy.subGroupSize", Bad: "3", Good: "4",
		},
		{
			Name: "leader excluded", Of: sample.LeaderWorkerSet.With("$role.size", "4").With("$role.subGroupPolicy.subGroupPolicyType", "LeaderExcluded"),
			Field: "$role.subGroupPolicy.subGroupSize", Bad: "2", Good: "3",
		},
	})
}
