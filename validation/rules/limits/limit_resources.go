package limits

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var limitResourcesRule = validation.Rule{
	ID: "limit-resources", Severity: validation.Error, Limit: limitResources, JudgesUpdates: true,
	Summary: "The pods that exist at once request more than a policy's maxResources.",
	Remedy:  "Lower the counts or the requests.",
}

func limitResources(s *validation.Subject, limits policy.Limits) field.ErrorList {
	var errs field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(limits.MaxResources)) {
		limit := limits.MaxResources[name]
		total, over := exceeds(s, thousandths(limit), func(s *validation.Subject) *big.Int {
			return s.Peak(func(group *workload.Group) *big.Int {
				sum := new(big.Int)
				for _, role := range group.Roles {
					sum.Add(sum, new(big.Int).Mul(thousandths(s.FinalPod(role).Requests[name]), big.NewInt(role.Most())))
				}
				return sum
			})
		})
		if over {
			errs = append(errs, field.Forbidden(field.NewPath("spec"),
				fmt.Sprintf("the pods that exist at once request %s %s, and policy %q allows %s", inUnitsOf(limit, total), name, limits.Policy, &limit)))
		}
	}
	return errs
}

// thousandths returns a quantity as a number that counts can be multiplied by without overflow.
func thousandths(q resource.Quantity) *big.Int {
	const exactBelow, plenty = 9e15, 1e30
	approximate := q.AsApproximateFloat64()
	switch {
	case q.Sign() <= 0:
		return new(big.Int)
	case approximate < exactBelow:
		return big.NewInt(q.MilliValue())
	}
	n, _ := big.NewFloat(min(approximate, plenty) * 1000).Int(nil)
	return n
}

func inUnitsOf(example resource.Quantity, thousandths *big.Int) string {
	if !thousandths.IsInt64() {
		return new(big.Int).Quo(thousandths, big.NewInt(1000)).String()
	}
	return resource.NewMilliQuantity(thousandths.Int64(), example.Format).String()
}
