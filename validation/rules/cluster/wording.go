package cluster

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

func likelyMeant(name string, candidates []string) string {
	if meant := names.Meant(name, candidates); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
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

// clusterFault reports a field that is well formed, but that this cluster cannot honour.
func clusterFault(path *workload.Path, message string) *field.Error {
	return field.Forbidden(path.Field(), message)
}

// wayOut ends a message that a gang does not fit.
func wayOut(g fit.Gang) string {
	if g.Imposed {
		return "; if its pods can run apart, set " + gang.OptOut
	}
	return ""
}
