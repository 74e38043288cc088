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
			faults = slices.Concat(faults, s.podErrors(role), checkControllerClash(s, role), checkMemoryLimit(s, role))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	refused := checkFieldConflict(s)
	for _, fault := range firstPerField(faults) {
		if !slices.ContainsFunc(refused, func(err *field.Error) bool { return err.Field == fault.Field }) {
			const longest = 80
			detail := []rune(fault.Detail)
			if len(detail) > longest {
				detail = append(detail[:longest-3], []rune("...")...)
			}
			errs = append(errs, &field.Error{Type: fault.Type, Field: fault.Field, BadValue: fault.BadValue, Detail: "would fail once this has pods: " + string(detail)})
		}
	}
	return errs
}
