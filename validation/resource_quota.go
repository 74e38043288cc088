package validation

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// checkResourceQuota finds pods and gangs that a quota would refuse even in an empty namespace.
// What is in use now does not count: it is given back in time.
func checkResourceQuota(s *subject) (errs field.ErrorList) {
	for _, quota := range s.cluster.Quotas(s.Meta.Namespace) {
		o := s.foresee()
		charges := map[*prospect]nodes.Amounts{}
		for _, p := range o.prospects {
			if inQuotaScope(quota, s, p.role) {
				charges[p] = quotaCharge(p.pod)
			}
		}
		before := len(errs)
		for _, p := range o.prospects {
			if excess := quotaExcess(quota, func(name corev1.ResourceName) float64 { return charges[p][name] }); excess != "" {
				errs = append(errs, clusterFault(p.specPath(), "one pod "+excess))
			}
		}
		if len(errs) > before {
			continue
		}
		for _, c := range o.cohorts(s) {
			need := func(name corev1.ResourceName) float64 {
				return c.least(func(p *prospect) float64 { return charges[p][name] })
			}
			if excess := quotaExcess(quota, need); excess != "" {
				errs = append(errs, clusterFault(countPathOf(c.largestFirst()[0].role), "the "+c.noun+" "+excess+c.wayOut))
			}
		}
	}
	return errs
}

// quotaExcess describes the first limit of a quota that is below the need, if any.
func quotaExcess(quota *corev1.ResourceQuota, need func(corev1.ResourceName) float64) string {
	for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
		unit := corev1.ResourceName(strings.TrimPrefix(strings.TrimPrefix(string(name), corev1.DefaultResourceRequestsPrefix), quotaLimitsPrefix))
		if needed, hard := need(name), nodes.AmountOf(unit, quota.Spec.Hard[name]); needed > hard {
			return fmt.Sprintf("needs %s %s, but the ResourceQuota %q allows %s",
				nodes.Format(unit, needed, math.Ceil), name, quota.Name, nodes.Format(unit, hard, math.Floor))
		}
	}
	return ""
}

const quotaLimitsPrefix = "limits."

// quotaCharge returns what a pod uses, under every name that a quota can limit it by.
func quotaCharge(pod *corev1.Pod) nodes.Amounts {
	charge := nodes.Amounts{corev1.ResourcePods: 1, "count/pods": 1}
	for name, value := range nodes.AmountsOf(podspec.Requests(&pod.Spec)) {
		charge[corev1.DefaultResourceRequestsPrefix+name] = value
		if !strings.Contains(string(name), "/") {
			charge[name] = value
		}
	}
	limits := nodes.AmountsOf(resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}))
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		charge[quotaLimitsPrefix+name] = limits[name]
	}
	return charge
}
