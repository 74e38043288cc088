package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload/constraint"
)

// checkFieldValue finds values that the kind's schema, webhook or controller refuses.
func checkFieldValue(s *subject) field.ErrorList {
	c := s.constraints()
	errs := append(badChoices(c.Choices, false), breachedBounds(c.Bounds, false)...)
	for _, format := range c.Formats {
		if problems := format.Syntax(format.Value); len(problems) > 0 {
			errs = append(errs, field.Invalid(format.Path, format.Value, withoutRegexp(problems[0])))
		}
	}
	return firstPerField(errs)
}

// badChoices judges the choices that are enforced, or those that are not.
func badChoices(choices []constraint.Choice, loose bool) (errs field.ErrorList) {
	for _, c := range choices {
		switch {
		case loose != (c.Otherwise != ""), slices.Contains(c.Allowed, c.Value):
		case loose:
			errs = append(errs, remark(c.Path, "unknown value: %s; %s", c.Otherwise, cmp.Or(meant(c.Value, c.Allowed), "use "+anyOf(c.Allowed))))
		default:
			errs = append(errs, field.NotSupported(c.Path, c.Value, c.Allowed))
		}
	}
	return errs
}
