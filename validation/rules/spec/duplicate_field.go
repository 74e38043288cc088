package spec

import "github.com/muster-dev/muster/validation"

var duplicateFieldRule = validation.Rule{
	ID: validation.RuleDuplicateField, Severity: validation.Error,
	Summary: "A key is written twice in one mapping, so one value is lost.",
	Remedy:  "Merge the two, or remove one.",
}
