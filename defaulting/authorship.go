package defaulting

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// authorship tells which fields the user wrote, where the object shows that. A plain create or
// replace does not: its managed fields are worked out after defaulting.
type authorship struct {
	lastApplied func() *jsondoc.Document
	applied     func() []*jsondoc.Document
}

func newAuthorship(w *workload.Workload) *authorship {
	return &authorship{
		lastApplied: sync.OnceValue(func() *jsondoc.Document {
			return jsondoc.New([]byte(w.Meta.Annotations[corev1.LastAppliedConfigAnnotation]))
		}),
		applied: sync.OnceValue(func() (sets []*jsondoc.Document) {
			for _, entry := range w.Meta.ManagedFields {
				if entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil {
					sets = append(sets, jsondoc.New(entry.FieldsV1.GetRawBytes()))
				}
			}
			return sets
		}),
	}
}

// wrote says whether a client-side or server-side apply holds the path.
func (a *authorship) wrote(path []string) bool {
	return a.lastApplied().Has(path) || slices.ContainsFunc(a.applied(), func(set *jsondoc.Document) bool { return manages(set, path) })
}

// droppedByApply says whether a workload under server-side apply has no manager left for a path. When
// kubectl moves from client-side apply, it takes over the fields that the API server had defaulted, and
// then removes them because the file lacks them. Any other edit leaves its author managing the field.
func droppedByApply(w *workload.Workload, path []string) (dropped bool) {
	for _, entry := range w.Meta.ManagedFields {
		if entry.FieldsV1 != nil && manages(jsondoc.New(entry.FieldsV1.GetRawBytes()), path) {
			return false
		}
		dropped = dropped || entry.Operation == metav1.ManagedFieldsOperationApply
	}
	return dropped
}
