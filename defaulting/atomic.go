package defaulting

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

var lastAppliedPath = metadataPath.Child("annotations").Key(corev1.LastAppliedConfigAnnotation).Steps()

// sharedField is a field that a manager owns as a whole, and that Muster makes differ from the user's file.
type sharedField struct {
	path []string
	// overwritten says that the request came without Muster's part, as the file has it.
	overwritten bool
}

// sharedFields finds the fields that some additions lie in: a node selector, a list of tolerations, or a
// value that the API server had filled in, which the file may spell out.
func sharedFields(additions []plan.Addition, requestHolds func(plan.Addition) bool) (fields []sharedField) {
	for _, a := range additions {
		path, last := a.Path, len(a.Path)-1
		switch {
		case last < 1:
			continue
		case path[last-1] == "nodeSelector":
			path = path[:last]
		case path[last] != "tolerations" && a.ServerDefault == nil:
			continue
		}
		fields = append(fields, sharedField{path: path, overwritten: !requestHolds(a)})
	}
	return fields
}

// releaseSharedFields keeps those who write the user's file from owning a field that differs from it. The
// API server credits each of them with a change, and a server-side apply of the very same file would
// conflict with them before any webhook is asked. Whoever edits the stored value, such as a queue, has
// made a change of their own, and keeps the claim. Sent is the request's object, and the old workload is nil on create.
func releaseSharedFields(document, sent *jsondoc.Document, w, old *workload.Workload, additions []plan.Addition) {
	if len(w.Meta.ManagedFields) == 0 {
		return
	}
	current := readManagers(w.JSON())
	requestHolds := func(plan.Addition) bool { return false }
	if _, planned := w.Meta.Annotations[api.AnnotationPlan]; planned || old != nil { // A new file has none of the additions.
		requestHolds = func(a plan.Addition) bool { return holds(sent, a) }
	}
	var released [][]string
	for _, shared := range sharedFields(additions, requestHolds) {
		for _, m := range current {
			if !m.applies && (shared.overwritten || manages(m.fields, lastAppliedPath)) && m.release(shared.path) {
				released = append(released, shared.path)
			}
		}
	}
	if len(released) == 0 {
		return
	}
	if old != nil {
		returnToAppliers(document, current, old, released)
	}
	writeManagers(document, current)
}

// returnToAppliers gives a field that has not changed after all back to the server-side applies that it
// was taken from. Otherwise they could not remove it.
func returnToAppliers(document *jsondoc.Document, current []manager, old *workload.Workload, paths [][]string) {
	stored := jsondoc.New(old.JSON())
	for _, before := range readManagers(old.JSON()) {
		i := slices.IndexFunc(current, before.is)
		if i < 0 || !before.applies {
			continue
		}
		for _, path := range paths {
			if steps := managedSteps(before.fields, path); steps != nil && document.Holds(path, stored.Get(path)) {
				current[i].fields.Set(steps, emptyObject)
			}
		}
	}
}
