package validation

import (
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload/constraint"
)

// checkReplicaCount finds numbers of pods or groups that the kind refuses.
func checkReplicaCount(s *subject) field.ErrorList {
	return firstPerField(breachedBounds(s.constraints().Counts, false))
}

// breachedBounds judges the bounds that are enforced, or those that are not.
func breachedBounds(bounds []constraint.Bound, loose bool) (errs field.ErrorList) {
	for _, b := range bounds {
		switch {
		case loose != (b.Otherwise != ""), !b.Unset && b.Min <= b.Value && b.Value <= b.Max:
		case loose && b.Unset:
			errs = append(errs, remark(b.Path, "is unset, so %s; set it to %s", b.Otherwise, rangeOf(b)))
		case loose:
			errs = append(errs, remark(b.Path, "is %d, so %s; make it %s", b.Value, b.Otherwise, rangeOf(b)))
		case b.Unset:
			errs = append(errs, field.Required(b.Path, clauses("set it to "+rangeOf(b), b.Reason)))
		case b.Max < b.Min:
			errs = append(errs, field.Invalid(b.Path, b.Value, clauses(b.Reason+", and there are none", "add some")))
		default:
			errs = append(errs, field.Invalid(b.Path, b.Value, clauses("must be "+rangeOf(b), b.Reason)))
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
