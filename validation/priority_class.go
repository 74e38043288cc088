package validation

import "k8s.io/apimachinery/pkg/util/validation/field"

// checkPriorityClass finds priority classes that do not exist. The API server refuses a pod that names one.
func checkPriorityClass(s *subject) (errs field.ErrorList) {
	const kind = "PriorityClass"
	for _, role := range s.Roles {
		if !role.Ignored {
			path := role.TemplatePath.Child("spec", "priorityClassName")
			errs = append(errs, missingClass(kind, role.Template.Spec.PriorityClassName, path, s.cluster.PriorityClasses)...)
		}
	}
	if own := s.Scheduling; own != nil {
		errs = append(errs, missingClass(kind, own.PriorityClass, own.Path.Child("priorityClass"), s.cluster.PriorityClasses)...)
	}
	return errs
}
