package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var kindMismatchRule = validation.Rule{
	ID: "kind-mismatch", Severity: validation.Error, Check: checkKindMismatch,
	Summary: "An object lacks a field that its WorkloadKind describes, or has another sort of value there, so its pods cannot be counted or checked.",
	Remedy:  "Correct the object or, if it is right, the WorkloadKind.",
}

func checkKindMismatch(s *validation.Subject) field.ErrorList {
	return validation.FirstPerField(s.Demands().Mismatches)
}
