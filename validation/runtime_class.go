package validation

import "k8s.io/apimachinery/pkg/util/validation/field"

// checkRuntimeClass finds runtime classes that do not exist. The API server refuses a pod that names one.
func checkRuntimeClass(s *subject) (errs field.ErrorList) {
	for _, role := range s.Roles {
		if name := role.Template.Spec.RuntimeClassName; name != nil && !role.Ignored {
			path := role.TemplatePath.Child("spec", "runtimeClassName")
			errs = append(errs, missingClass("RuntimeClass", *name, path, s.cluster.RuntimeClasses)...)
		}
	}
	return errs
}
