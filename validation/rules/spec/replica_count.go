package spec

import (
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload/constraint"
)

var replicaCountRule = validation.Rule{
	ID: "replica-count", Severity: validation.Error, Check: checkReplicaCount,
	Summary: "A number of pods or groups is outside what the kind accepts, or must be written out and is not.",
	Remedy:  "Set a count in the range that the message gives.",
}

func checkReplicaCount(s *validation.Subject) field.ErrorList {
	return validation.FirstPerField(breachedBounds(s.Demands().Counts, false))
}

// breachedBounds judges the bounds that are enforced, or those that are not.
func breachedBounds(bounds []constraint.Bound, loose bool) (errs field.ErrorList) {
	for _, b := range bounds {
		switch {
		case loose != (b.Otherwise != ""), !b.Unset && b.Min <= b.Value && b.Value <= b.Max:
		case loose && b.Unset:
			errs = append(errs, validation.Remark(b.Path, "is unset, so %s; set it to %s", b.Otherwise, rangeOf(b)))
		case loose:
			errs = append(errs, validation.Remark(b.Path, "is %d, so %s; make it %s", b.Value, b.Otherwise, rangeOf(b)))
		case b.Unset:
			errs = append(errs, field.Required(b.Path, validation.Clauses("set it to "+rangeOf(b), b.Reason)))
		case b.Max < b.Min:
			errs = append(errs, field.Invalid(b.Path, b.Value, validation.Clauses(b.Reason+", and there are none", "add some")))
		default:
			errs = append(errs, field.Invalid(b.Path, b.Value, validation.Clauses("must be "+rangeOf(b), b.Reason)))
		}
	}
	return errs
}

func rangeOf(b constraint.Bound) string {
	switch b.Max {
	case b.Min:
		return strconv.FormatInt(b.Min, 10)
	case constraint.Unbounded:
		return fmt.Sprintf("%d or more", b.Min)
	default:
		return fmt.Sprintf("from %d to %d", b.Min, b.Max)
	}
}
