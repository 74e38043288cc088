package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

// allowForLimitRanges judges a pod that lacks a request or limit again, with those that its namespace
// supplies. It returns the pod that the verdict is now about.
func (v *podVerdict) allowForLimitRanges(s *Subject, pod *corev1.Pod) *corev1.Pod {
	if !slices.ContainsFunc(v.errors, apiserver.LacksResource) {
		return pod
	}
	limited, errs := underLimitRanges(pod, s.Defaults.LimitRanges)
	if slices.ContainsFunc(errs, AboutResources) {
		// The watch may not have brought a LimitRange that was created a moment ago, from the same file.
		current, known := s.currentLimitRanges()
		if !known {
			v.doubtLackingResources()
			return pod
		}
		limited, errs = underLimitRanges(pod, current)
	}
	own := faultSet(v.errors)
	for _, err := range errs {
		if !own.Has(faultOf(err)) {
			err.Detail += " (with the defaults of the namespace's LimitRange)"
		}
	}
	v.errors = errs
	return limited
}

func (v *podVerdict) doubtLackingResources() {
	v.errors = Selected(v.errors, func(err *field.Error) bool {
		if apiserver.LacksResource(err) {
			v.doubt(err, "the pod is refused unless a LimitRange supplies the missing limit, and Muster cannot read those; set it")
		}
		return !apiserver.LacksResource(err)
	})
}

// ordersOf gives each range a turn at being first. The API server applies them in no fixed order, and a
// controller tries until its pod is accepted.
func ordersOf(ranges []*corev1.LimitRange) (orders [][]*corev1.LimitRange) {
	const mostTurns = 8
	for first := range min(max(len(ranges), 1), mostTurns) {
		orders = append(orders, slices.Concat(ranges[first:], ranges[:first]))
	}
	return orders
}

// underLimitRanges returns the pod at its best.
func underLimitRanges(pod *corev1.Pod, ranges []*corev1.LimitRange) (best *corev1.Pod, errs field.ErrorList) {
	for _, order := range ordersOf(ranges) {
		limited := apiserver.ApplyLimitRanges(pod, order)
		if found := apiserver.ValidatePodStrictly(limited, nil); best == nil || len(found) < len(errs) {
			best, errs = limited, found
		}
	}
	return best, errs
}
