package validation

import "k8s.io/apimachinery/pkg/util/validation/field"

// checkFieldConflict finds fields that the workload's other settings forbid, or call for.
func checkFieldConflict(s *subject) (errs field.ErrorList) {
	for _, conflict := range s.constraints().Conflicts {
		if conflict.Missing {
			errs = append(errs, field.Required(conflict.Path, conflict.Reason))
		} else {
			errs = append(errs, field.Forbidden(conflict.Path, conflict.Reason))
		}
	}
	return firstPerField(errs)
}
