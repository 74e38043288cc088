package spec

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

var unusedTemplateRule = validation.Rule{
	ID: "unused-template", Severity: validation.Warning, Check: checkUnusedTemplate,
	Summary: "A template from which nothing is made now has a fault that would be an error otherwise.",
	Remedy:  "Correct it before you raise the count.",
}

func checkUnusedTemplate(s *validation.Subject) (errs field.ErrorList) {
	faults := s.ChildErrors(true)
	for _, role := range s.Roles {
		if role.Idle() && !role.Ignored {
			if !s.Kind.JudgesTemplates {
				faults = append(faults, s.PodErrors(role)...)
			}
			faults = append(faults, slices.Concat(checkControllerClash(s, role), checkMemoryLimit(s, role))...)
		}
	}
	if len(faults) == 0 {
		return nil
	}
	for _, fault := range validation.NotAmong(append(checkFieldConflict(s), checkDuplicateEntry(s)...), validation.FirstPerField(faults)) {
		warning := *fault
		warning.Detail = "would fail once this has pods: " + words.Cut(fault.Detail, validation.LongestDetail)
		errs = append(errs, &warning)
	}
	return errs
}
