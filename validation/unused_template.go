package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkUnusedTemplate finds faults that stop nothing now, since nothing is made from their template.
func checkUnusedTemplate(s *subject) (errs field.ErrorList) {
	faults := s.childErrors(true)
	for _, role := range s.Roles {
		if role.Idle() && !role.Ignored {
			faults = append(faults, slices.Concat(s.podErrors(role), checkControllerClash(s, role), checkMemoryLimit(s, role))...)
		}
	}
	if len(faults) == 0 {
		return nil
	}
	for _, fault := range notAmong(append(checkFieldConflict(s), checkDuplicateEntry(s)...), firstPerField(faults)) {
		warning := *fault
		warning.Detail = "would fail once this has pods: " + shortened(fault.Detail)
		errs = append(errs, &warning)
	}
	return errs
}
