package defaulting

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// authorship tells which fields the user wrote, where the object shows that. A plain create or
// replace does not: its managed fields are worked out after defaulting.
type authorship struct {
	lastApplied func() *jsondoc.Document
	managers    func() []manager
}

func newAuthorship(w *workload.Workload) *authorship {
	return &authorship{
		lastApplied: sync.OnceValue(func() *jsondoc.Document {
			return jsondoc.New([]byte(w.Meta.Annotations[corev1.LastAppliedConfigAnnotation]))
		}),
		managers: sync.OnceValue(func() []manager { return readManagers(w.JSON()) }),
	}
}

// wrote says whether a client-side or server-side apply holds the path.
func (a *authorship) wrote(path []string) bool {
	return a.lastApplied().Has(path) || slices.ContainsFunc(a.managers(), func(m manager) bool { return m.applies && manages(m.fields, path) })
}

// droppedByApply says whether a workload under server-side apply has no manager left for a path. When
// kubectl moves from client-side apply, it takes over the fields that the API server had defaulted, and
// then removes them because the file lacks them. Any other edit leaves its author managing the field.
func (a *authorship) droppedByApply(path []string) bool {
	return slices.ContainsFunc(a.managers(), func(m manager) bool { return m.applies }) && !slices.ContainsFunc(a.managers(), func(m manager) bool { return manages(m.fields, path) })
}
