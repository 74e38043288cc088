package validation

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

// limitResources holds the pods that exist at once to maxResources.
func limitResources(s *subject, limits policy.Limits) field.ErrorList {
	var errs field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(limits.MaxResources)) {
		limit := limits.MaxResources[name]
		total, over := exceeds(s, thousandths(limit), func(s *subject) *big.Int {
			return s.Peak(func(role *workload.Role) *big.Int { return thousandths(podRequests(s, role)[name]) })
		})
		if over {
			errs = append(errs, field.Forbidden(field.NewPath("spec"),
				fmt.Sprintf("the pods that exist at once request %s %s, and policy %q allows %s", inUnitsOf(limit, total), name, limits.Policy, &limit)))
		}
	}
	return errs
}

// podRequests returns what one pod of a role requests, with the init containers that pod admission adds.
func podRequests(s *subject, role *workload.Role) corev1.ResourceList {
	spec := role.Template.Spec
	if p := s.plan(role); p != nil && len(p.Pod.InitContainers) > 0 {
		added := slices.DeleteFunc(slices.Clone(p.Pod.InitContainers), func(c corev1.Container) bool {
			return slices.ContainsFunc(spec.InitContainers, func(own corev1.Container) bool { return own.Name == c.Name })
		})
		spec.InitContainers = append(added, spec.InitContainers...)
	}
	return podspec.Requests(&spec)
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
