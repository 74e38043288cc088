package limits

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var limitPodsRule = validation.Rule{
	ID: "limit-pods", Severity: validation.Error, Limit: limitPods, JudgesUpdates: true,
	Summary: "More pods would exist at once than a policy's maxPods.",
	Remedy:  "Lower the counts.",
}

func limitPods(s *validation.Subject, limits policy.Limits) field.ErrorList {
	if limits.MaxPods == nil {
		return nil
	}
	pods, over := exceeds(s, big.NewInt(*limits.MaxPods), func(s *validation.Subject) *big.Int { return s.PeakPods() })
	if !over {
		return nil
	}
	largest := slices.MaxFunc(s.Roles, func(a, b *workload.Role) int { return cmp.Compare(a.Total(), b.Total()) })
	path := largest.CountPath
	if largest.Group.Count > 1 {
		path = largest.Group.CountPath
	}
	return field.ErrorList{field.Forbidden(path.Field(),
		fmt.Sprintf("%s pods would exist at once, and policy %q allows %d", pods, limits.Policy, *limits.MaxPods))}
}

// exceeds measures a workload against a limit. One that is already over it may stay so, or shrink.
func exceeds(s *validation.Subject, limit *big.Int, measure func(*validation.Subject) *big.Int) (*big.Int, bool) {
	amount := measure(s)
	return amount, amount.Cmp(limit) > 0 && (s.Old == nil || amount.Cmp(measure(s.Old)) > 0)
}
