package namespace

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// missing finds the objects of a kind, and the keys in them, that the cluster lacks. Offline, one that is not among
// the inputs may well exist.
func missing(kind, outcome string) func(*validation.Subject) field.ErrorList {
	return func(s *validation.Subject) field.ErrorList {
		if s.Cluster == nil {
			return nil
		}
		return eachRole(s, func(role *workload.Role) field.ErrorList { return missingIn(s, role, kind, outcome) })
	}
}

func missingIn(s *validation.Subject, role *workload.Role, kind, outcome string) (errs field.ErrorList) {
	var reported sets.Set[string]
	for _, need := range s.Needs(role) {
		if need.Kind != kind || reported.Has(need.Name) || kind == podspec.Secret && syncsSecrets(&s.FinalPod(role).Spec) {
			continue
		}
		object := s.Objects()[need.Reference]
		if object.Missing {
			reported = reported.Union(sets.New(need.Name))
			errs = append(errs, validation.Remark(need.Path, "there is no %s %s, so %s; create it, or name another", kind, validation.Excerpt(need.Name), outcome))
		}
		for _, key := range need.Keys {
			if object.Keys != nil && !slices.Contains(object.Keys, key) {
				errs = append(errs, validation.Remark(need.Path, "the %s %s has no key %s, so %s; %s", kind, validation.Excerpt(need.Name), validation.Excerpt(key), outcome,
					cmp.Or(validation.Meant(key, slices.Sorted(slices.Values(object.Keys))), "add it")))
			}
		}
	}
	return errs
}
