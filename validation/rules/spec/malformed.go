package spec

import "github.com/muster-dev/muster/validation"

var malformedRule = validation.Rule{
	ID: validation.RuleMalformed, Severity: validation.Error,
	Summary: "A field has the wrong type, or the document cannot be read.",
	Remedy:  "Correct the field. Quote numbers and booleans where text is wanted, as in `env` values and labels.",
}
