package validation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agnivade/levenshtein"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// likelyMeant suggests the candidate that a name looks like a mistyping of. A cluster's names are not a
// closed list, so one that is merely the nearest would mislead.
func likelyMeant(name string, candidates []string) string {
	const mostEdits = 2
	nearest := names.Nearest(name, candidates)
	if nearest == "" || len(name) > len(nearest)+mostEdits || levenshtein.ComputeDistance(name, nearest) > min(mostEdits, len(name)/2) {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// describeMissing says that an object is not among those of its kind.
func describeMissing(kind, name string, existing []string) string {
	return fmt.Sprintf("there is no %s %q%s", kind, name, cmp.Or(likelyMeant(name, existing), "; create it, or name another"))
}

// missingClass reports a name that is not among the classes of a kind.
func missingClass[C metav1.Object](kind, name string, path *workload.Path, list func() ([]C, bool)) field.ErrorList {
	if name == "" {
		return nil
	}
	classes, known := list()
	existing := make([]string, len(classes))
	for i, class := range classes {
		existing[i] = class.GetName()
	}
	if !known || slices.Contains(existing, name) {
		return nil
	}
	return field.ErrorList{clusterFault(path, describeMissing(kind, name, existing))}
}
