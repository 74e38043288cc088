package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload/constraint"
)

// checkDanglingReference finds a name that stands for nothing in the workload.
func checkDanglingReference(s *subject) field.ErrorList {
	return danglingReferences(s.constraints().References, false)
}

// danglingReferences judges the references that are enforced, or those that are not.
func danglingReferences(references []constraint.Reference, loose bool) (errs field.ErrorList) {
	const mostSuggestions = 20 // Each takes a comparison with every candidate.
	for _, r := range references {
		if loose != (r.Otherwise != "") || slices.Contains(r.Among, r.Value) {
			continue
		}
		advice := "correct the name"
		if len(errs) < mostSuggestions {
			advice = cmp.Or(meant(r.Value, r.Among), advice)
		}
		if loose {
			errs = append(errs, remark(r.Path, "is not %s, so %s; %s", r.What, r.Otherwise, advice))
		} else {
			errs = append(errs, field.Invalid(r.Path, r.Value, "is not "+r.What+"; "+advice))
		}
	}
	return errs
}
