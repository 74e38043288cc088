package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var fieldConflictRule = validation.Rule{
	ID: "field-conflict", Severity: validation.Error, Check: checkFieldConflict,
	Summary: "Other settings of the workload forbid a field, or call for one.",
	Remedy:  "Change one side, as the message says.",
}

func checkFieldConflict(s *validation.Subject) (errs field.ErrorList) {
	for _, conflict := range s.Demands().Conflicts {
		if conflict.Missing {
			errs = append(errs, field.Required(conflict.Path, conflict.Reason))
		} else {
			errs = append(errs, field.Forbidden(conflict.Path, conflict.Reason))
		}
	}
	return validation.FirstPerField(errs)
}
