package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	tooLargeID = "too-large"

	mostRoles      = 500
	mostContainers = 2000
)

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
