package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

const (
	// MostRoles is how many roles are checked.
	MostRoles      = 500
	mostContainers = 2000
)

// TooLarge says whether a workload is past the size limits, and no policy has lifted them.
func TooLarge(w *workload.Workload, policies policy.Selection) bool {
	severity, mode := policies.Severity(RuleTooLarge, v1alpha1.SeverityError)
	return severity == v1alpha1.SeverityError && mode == policies.Mode() && policies.Exception(RuleTooLarge, "") == nil && len(CheckSize(w)) > 0
}

// CheckSize finds workloads so large that checking them would hold up other requests.
func CheckSize(w *workload.Workload) field.ErrorList {
	containers := 0
	for _, role := range w.Roles {
		containers += len(role.Template.Spec.InitContainers) + len(role.Template.Spec.Containers)
	}
	if len(w.Roles) <= MostRoles && containers <= mostContainers {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec"), fmt.Sprintf(
		"has %s with %s, and Muster checks up to %d with %d; split the workload",
		words.Count(len(w.Roles), "role"), words.Count(containers, "container"), MostRoles, mostContainers))}
}
