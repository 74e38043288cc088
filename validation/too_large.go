package validation

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

const (
	tooLargeID = "too-large"

	mostRoles      = 500
	mostContainers = 2000
)

// TooLarge says whether a workload is past the size limits, and no policy has lifted them.
func TooLarge(w *workload.Workload, policies policy.Selection) bool {
	return len(checkSize(&subject{Workload: w})) > 0 && cmp.Or(policies.Severity(tooLargeID), v1alpha1.SeverityError) == v1alpha1.SeverityError
}

// checkSize finds workloads so large that checking them would hold up other requests.
func checkSize(s *subject) field.ErrorList {
	containers := 0
	for _, role := range s.Roles {
		containers += len(role.Template.Spec.InitContainers) + len(role.Template.Spec.Containers)
	}
	if len(s.Roles) <= mostRoles && containers <= mostContainers {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec"), fmt.Sprintf(
		"has %s with %s, and Muster checks up to %d with %d; split the workload",
		counted(float64(len(s.Roles)), "role"), counted(float64(containers), "container"), mostRoles, mostContainers))}
}
