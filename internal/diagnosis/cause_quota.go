package diagnosis

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// exhaustedQuotas finds quotas with no room for the next pod.
func (s *subject) exhaustedQuotas() (causes []Cause) {
	predicted := predict.Of(s.w, s.Defaults)
	for _, quota := range s.Quotas.Items {
		for _, role := range s.shortRoles() {
			if evidence := overdrawn(&quota.Status, fit.Charge(&quota, predicted.FinalPod(role))); len(evidence) > 0 {
				cause := s.quotaCause(quota.Name)
				cause.Evidence = slices.Concat(evidence, []string{"The workload lacks " + words.Count(missingPods(s.short()), "pod") + "."})
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

func (s *subject) shortRoles() []*workload.Role {
	short := s.short()
	return filter(s.w.Roles, func(role *workload.Role) bool {
		return slices.ContainsFunc(short, func(set *podSet) bool { return set.role == role })
	})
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
