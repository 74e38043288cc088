package spec

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload/constraint"
)

var fieldValueRule = validation.Rule{
	ID: "field-value", Severity: validation.Error, Check: checkFieldValue,
	Summary: "The kind's schema, webhook or controller refuses a setting's value.",
	Remedy:  "Use a value of the form or range that the message gives.",
}

func checkFieldValue(s *validation.Subject) field.ErrorList {
	c := s.Demands()
	errs := append(badChoices(c.Choices, false), breachedBounds(c.Bounds, false)...)
	for _, format := range c.Formats {
		if problems := format.Syntax(format.Value); len(problems) > 0 {
			errs = append(errs, field.Invalid(format.Path, format.Value, validation.WithoutRegexp(problems[0])))
		}
	}
	return validation.FirstPerField(errs)
}

// badChoices judges the choices that are enforced, or those that are not.
func badChoices(choices []constraint.Choice, loose bool) (errs field.ErrorList) {
	for _, c := range choices {
		switch {
		case loose != (c.Otherwise != ""), slices.Contains(c.Allowed, c.Value):
		case loose:
			errs = append(errs, validation.Remark(c.Path, "unknown value: %s; %s", c.Otherwise, cmp.Or(validation.Meant(c.Value, c.Allowed), "use "+words.Join(c.Allowed, "or"))))
		default:
			errs = append(errs, field.NotSupported(c.Path, c.Value, c.Allowed))
		}
	}
	return errs
}
