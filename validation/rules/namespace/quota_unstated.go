package namespace

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var quotaUnstatedRule = validation.Rule{
	ID: "quota-unstated", Severity: validation.Warning, Check: checkQuotaUnstated,
	Summary: "A ResourceQuota counts CPU or memory, and so refuses a pod with a container that does not state it.",
	Remedy:  "Set the request or limit in every container and init container, or have a LimitRange supply it.",
}

func checkQuotaUnstated(s *validation.Subject) field.ErrorList {
	quotas := s.Quotas()
	if len(quotas) == 0 {
		return nil
	}
	return eachRoleAtBest(s, func(w *predict.Workload, role *workload.Role) (errs field.ErrorList) {
		for _, quota := range quotas {
			unstated := fit.Unstated(quota, w.FinalPod(role))
			for _, container := range slices.Sorted(maps.Keys(unstated)) {
				errs = append(errs, aboutResources(role, container,
					fmt.Sprintf("the ResourceQuota %q refuses the pod until this sets %s", quota.Name, words.Join(unstated[container], "and"))))
			}
		}
		return errs
	})
}
