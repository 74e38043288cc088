package cluster

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var priorityClassRule = validation.Rule{
	ID: "priority-class", Severity: validation.Warning, Check: online(checkPriorityClass),
	Summary: "A priority class does not exist.",
	Remedy:  "Correct the name, or create the PriorityClass.",
}

// The API server refuses a pod that names one.
func checkPriorityClass(s *validation.Subject) (errs field.ErrorList) {
	const kind = "PriorityClass"
	for _, role := range s.Roles {
		if !role.Ignored {
			path := role.TemplatePath.Child("spec", "priorityClassName")
			errs = append(errs, missingClass(kind, role.Template.Spec.PriorityClassName, path, s.Cluster.PriorityClasses)...)
		}
	}
	if own := s.Scheduling; own != nil {
		errs = append(errs, missingClass(kind, own.PriorityClass, own.PriorityClassPath(), s.Cluster.PriorityClasses)...)
	}
	return errs
}
