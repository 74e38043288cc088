package predict

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// Needs returns the objects that must be in the namespace before a role's pods start, less those that the
// controller makes. What only a policy names has the path of the pod spec.
func (w *Workload) Needs(r *workload.Role) []podspec.Need {
	if w.needs == nil {
		w.needs = w.findNeeds()
	}
	return w.needs[r]
}

func (w *Workload) findNeeds() map[*workload.Role][]podspec.Need {
	needs, made := map[*workload.Role][]podspec.Need{}, sets.New(w.Provided...)
	for _, r := range w.Roles {
		if r.Total() == 0 {
			continue
		}
		final := podspec.Needs(&w.FinalPod(r).Spec, nil)
		if len(final) == 0 {
			continue
		}
		path := r.TemplatePath.Field().Child("spec")
		written := podspec.Needs(&r.Template.Spec, path)
		named, kept := tally(written), tally(final)
		for reference, times := range tally(podspec.Needs(&w.CreatedPod(r).Spec, nil)) {
			if times > named[reference] || reference.Kind == podspec.ServiceAccount && r.OwnServiceAccount {
				made.Insert(reference)
			}
		}
		needs[r] = slices.DeleteFunc(written, func(need podspec.Need) bool { return kept[need.Reference] == 0 })
		for _, need := range final {
			if named[need.Reference] == 0 {
				need.Path = path
				needs[r] = append(needs[r], need)
			}
		}
	}
	for r := range needs {
		needs[r] = slices.DeleteFunc(needs[r], func(need podspec.Need) bool { return made.Has(need.Reference) })
		for _, claim := range w.ExistingClaims {
			needs[r] = append(needs[r], podspec.Need{Reference: podspec.Reference{Kind: podspec.Claim, Name: claim.Name}, Path: claim.Path.Field()})
		}
	}
	return needs
}

// tally counts how often each object is named.
func tally(needs []podspec.Need) map[podspec.Reference]int {
	times := map[podspec.Reference]int{}
	for _, need := range needs {
		times[need.Reference]++
	}
	return times
}
