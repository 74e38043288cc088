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

// A workload that is already over the limit may stay so, or shrink.
func limitPods(s *validation.Subject, limits policy.Limits) field.ErrorList {
	if limits.MaxPods == nil {
		return nil
	}
	pods := s.PeakPods()
	if pods.Cmp(big.NewInt(*limits.MaxPods)) <= 0 || s.Old != nil && pods.Cmp(s.Old.PeakPods()) <= 0 {
		return nil
	}
	largest := slices.MaxFunc(s.Roles, func(a, b *workload.Role) int { return cmp.Compare(a.Most(), b.Most()) })
	return field.ErrorList{field.Forbidden(countPath(largest).Field(),
		fmt.Sprintf("%s pods would exist at once, and policy %q allows %d (limits.maxPods)%s", pods, limits.Policy, *limits.MaxPods, withSurge(s)))}
}
