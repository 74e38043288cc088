package fit

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/predict"
)

// Charge returns what a quota certainly counts against a pod, under the quota's own names.
func Charge(quota *corev1.ResourceQuota, pod *predict.Pod) corev1.ResourceList {
	if mayEscape(quota, pod) {
		return nil
	}
	return apiserver.QuotaUsage(quota, pod.Pod)
}

// Unstated returns, by container, the requests and limits that a quota certainly demands of a pod in vain.
func Unstated(quota *corev1.ResourceQuota, pod *predict.Pod) map[string][]string {
	if mayEscape(quota, pod) {
		return nil
	}
	return apiserver.Unstated(quota, pod.Pod)
}

// mayEscape says that the pod may get a default class, which decides whether it is in the quota's scope.
func mayEscape(quota *corev1.ResourceQuota, pod *predict.Pod) bool {
	return !pod.KnownPriority && pod.Spec.PriorityClassName == "" && apiserver.HasScope(quota, corev1.ResourceQuotaScopePriorityClass)
}

// Excess is a limit of a quota that is below a need.
type Excess struct {
	Name corev1.ResourceName
	// Unit is the resource that the limit is measured in.
	Unit         corev1.ResourceName
	Needed, Hard float64
}

// Quota holds a workload's pods against the whole of one quota. What is in use does not count: it is given back in time.
type Quota struct {
	hard    corev1.ResourceList
	charges map[*Role]corev1.ResourceList
}

// Quota prepares that.
func (r *Result) Quota(quota *corev1.ResourceQuota) Quota {
	q := Quota{hard: quota.Spec.Hard, charges: map[*Role]corev1.ResourceList{}}
	if apiserver.HasScope(quota, corev1.ResourceQuotaScopeBestEffort) {
		return q // An injected sidecar would take the pods out of its scope.
	}
	for _, role := range r.Roles {
		q.charges[role] = Charge(quota, role.Final)
	}
	return q
}

// OfPod returns the first limit that one pod of a role passes, if any.
func (q Quota) OfPod(role *Role) (Excess, bool) {
	return q.excess(func(charge func(*Role) float64) float64 { return charge(role) })
}

// OfGang returns the first limit that the fewest pods pass with which a gang starts, if any.
func (q Quota) OfGang(g Gang) (Excess, bool) {
	return q.excess(g.least)
}

func (q Quota) excess(sum func(charge func(*Role) float64) float64) (Excess, bool) {
	for _, name := range slices.Sorted(maps.Keys(q.hard)) {
		unit := corev1.ResourceName(strings.TrimPrefix(strings.TrimPrefix(string(name), corev1.DefaultResourceRequestsPrefix), "limits."))
		needed := sum(func(role *Role) float64 { return nodes.AmountOf(unit, q.charges[role][name]) })
		if hard := nodes.AmountOf(unit, q.hard[name]); needed > hard {
			return Excess{Name: name, Unit: unit, Needed: needed, Hard: hard}, true
		}
	}
	return Excess{}, false
}
