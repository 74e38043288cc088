package spec

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload/constraint"
)

var danglingReferenceRule = validation.Rule{
	ID: "dangling-reference", Severity: validation.Error, Check: checkDanglingReference,
	Summary: "A dependency, policy or coordinator names a role that is not there, or comes later.",
	Remedy:  "Correct the name, or the order of the roles.",
}

func checkDanglingReference(s *validation.Subject) field.ErrorList {
	return danglingReferences(s.Demands().References, false)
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
			advice = cmp.Or(validation.Meant(r.Value, r.Among), advice)
		}
		if loose {
			errs = append(errs, validation.Remark(r.Path, "is not %s, so %s; %s", r.What, r.Otherwise, advice))
		} else {
			errs = append(errs, field.Invalid(r.Path, r.Value, "is not "+r.What+"; "+advice))
		}
	}
	return errs
}
