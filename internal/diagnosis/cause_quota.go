package diagnosis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// exhaustedQuotas finds quotas with no room for the next pod. One with scopes may not count it, and
// is left to the controller's event.
func (s *subject) exhaustedQuotas() (causes []Cause) {
	for _, quota := range s.Quotas.Items {
		if len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil {
			continue
		}
		for _, role := range s.shortRoles() {
			if evidence := overdrawn(&quota.Status, charges(&role.Template.Spec)); len(evidence) > 0 {
				cause := s.quotaCause(quota.Name)
				cause.Evidence = slices.Concat(evidence, []string{"The workload lacks " + plural(missingPods(s.short()), "pod") + "."})
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

func (s *subject) shortRoles() []*workload.Role {
	short := s.short()
	return filter(s.w.Roles, func(role *workload.Role) bool {
		return slices.ContainsFunc(short, func(c *crew) bool { return c.role == role })
	})
}

// charges returns what a pod costs, under each name that a quota may use for it.
func charges(spec *corev1.PodSpec) corev1.ResourceList {
	one := *resource.NewQuantity(1, resource.DecimalSI)
	charges := corev1.ResourceList{corev1.ResourcePods: one, "count/pods": one}
	for name, amount := range podspec.Requests(spec) {
		charges[corev1.DefaultResourceRequestsPrefix+name] = amount
		if !strings.Contains(string(name), "/") {
			charges[name] = amount
		}
	}
	return charges
}

func overdrawn(quota *corev1.ResourceQuotaStatus, charges corev1.ResourceList) (evidence []string) {
	for _, name := range slices.Sorted(maps.Keys(quota.Hard)) {
		charge, used, hard := charges[name], quota.Used[name], quota.Hard[name]
		total := used.DeepCopy()
		total.Add(charge)
		if !charge.IsZero() && total.Cmp(hard) > 0 {
			evidence = append(evidence, fmt.Sprintf("%s: %s of %s in use, and the next pod needs %s.", name, &used, &hard, &charge))
		}
	}
	return evidence
}

func (s *subject) quotaCause(name string) Cause {
	return Cause{
		ID: "quota", Summary: fmt.Sprintf("The ResourceQuota %q keeps its pods from being created", name),
		Remedy: "Fit the workload to the quota, free some of it, or have it raised: " + s.kubectl("describe quota "+name),
	}
}
