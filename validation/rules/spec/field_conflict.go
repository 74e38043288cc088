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

func checkFieldConflict(s *validation.Subject) field.ErrorList {
	return validation.FirstPerField(s.Demands().Conflicts)
}
