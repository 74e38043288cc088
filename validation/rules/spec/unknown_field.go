package spec

import "github.com/muster-dev/muster/validation"

var unknownFieldRule = validation.Rule{
	ID: validation.RuleUnknownField, Severity: validation.Warning,
	Summary: "The kind has no such field, so it is dropped, or refused by a strict client.",
	Remedy:  "Correct its spelling, case or indentation. A field that is newer than Muster is harmless.",
}
