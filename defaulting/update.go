package defaulting

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// Update keeps a workload's additions in place through an update. It never consults a policy, and it
// leaves alone a workload that Muster did not plan. The request needs an Owner only where that
// annotation has changed.
//
// It is a three-way merge. Both versions are planned as the user wrote them, with the defaults that
// the workload was created with. Where the two plans agree, the stored addition stays, whatever this
// release would decide today. Where they differ, the user's own edit is the cause, and the new one
// applies as far as the kind lets it.
func Update(request Request, old *workload.Workload) Result {
	w := request.Workload
	sent, was := jsondoc.New(w.JSON()), jsondoc.New(old.JSON())
	record, err := plan.ReadRecord(old.Meta.Annotations)
	if err != nil {
		return Result{document: sent}
	}
	stored := holding(was, slices.Concat(record.Added, ownAdditions(old)))
	u := update{old: old, new: w, stored: stored, written: newAuthorship(w)}
	_, u.edited = w.Meta.Annotations[api.AnnotationPlan]
	var present []plan.Addition
	if u.edited {
		present = carried(sent, u.written, stored)
	}

	var before, after []plan.Addition
	if record.Version <= plan.Version {
		owner := recordedOwner(record)
		request.Confined, request.DeadlineLimit, request.version = record.Confined, record.DeadlineLimit, record.Version
		request.LeavesQueue = record.LeavesQueue
		previous := request
		previous.Workload, previous.Served, previous.Owner = old, true, owner
		if !OwnerChanged(old, w) {
			request.Owner = owner
		}
		after = planWorkload(request, sent.Clone(), present, &record.Defaults).additions
		// Most updates bring all that is stored and ask for just that, and then the old plan could decide nothing.
		if before = after; len(present) < len(stored) || !sameAdditions(stored, after) {
			before = planWorkload(previous, was, slices.Concat(stored, droppedSwitch(old, w)), &record.Defaults).additions
		}
	}
	result := Result{document: sent.Clone()}
	result.Additions = u.merge(result.document, before, after)
	transform(result.document, present, result.Additions)
	removeImpliedTemplates(result.document, old, present, result.Additions)
	restoreDisclosure(result.document, old)
	releaseSharedFields(result.document, sent, w, old, result.Additions)

	text := old.Meta.Annotations[api.AnnotationPlan]
	if record.Version <= plan.Version && !slices.EqualFunc(recorded(stored), recorded(result.Additions), sameAddition) {
		text = newRecord(*record, result.Additions)
	}
	writeRecord(result.document, text)
	result.TooLarge = oversized(w, text, result.Additions)
	return result
}

// droppedSwitch returns the user's false where an update lacks it. Any typed client drops it, and that must not
// pass for an edit that asks for the default.
func droppedSwitch(old, updated *workload.Workload) []plan.Addition {
	cleanup := old.Fields.Cleanup
	if cleanup == nil || !cleanup.Switch || !cleanup.KeepsPods || updated.Written(cleanup.Path).Exists() {
		return nil
	}
	return []plan.Addition{{Path: cleanup.Path.Steps()}}
}

// update is the two versions of a workload, and what Muster had added to the old one.
type update struct {
	old, new *workload.Workload
	stored   []plan.Addition
	written  *authorship
	// edited says that the new version was made from the stored one, and does not replace it outright.
	edited bool
}

// merge returns the additions that the new version is to have.
func (u update) merge(document *jsondoc.Document, before, after []plan.Addition) []plan.Addition {
	was, is := byKey(before), byKey(after)
	stored := byKey(u.stored)
	replanned := func(a plan.Addition) bool {
		key := a.Key()
		if _, found := stored[key]; found && keptEntry(document, a) {
			return false
		}
		return string(was[key].Value) != string(is[key].Value) && editable(u.old, a.Path)
	}
	var merged []plan.Addition
	for _, a := range u.stored {
		now, planned := is[a.Key()]
		if planned {
			a.ServerDefault = now.ServerDefault
		}
		if !replanned(a) && u.roleRemains(a) && u.restorable(document, a) {
			merged = append(merged, a)
		}
	}
	for _, a := range after {
		if replanned(a) {
			merged = append(merged, a)
		}
	}
	return merged
}

// keptEntry says whether an entry in a template's list is still wanted, whatever the plans say. It gives way
// to a list that the user brings, and not to entries that others put beside it, as Kueue does.
func keptEntry(document *jsondoc.Document, a plan.Addition) bool {
	return a.Element && !hasPrefix(a.Path, metadataPath.Steps()) && holds(document, a)
}

// restorable says whether an addition can stay or return without overwriting a value of the user's.
func (u update) restorable(document *jsondoc.Document, a plan.Addition) bool {
	if a.Element || isPlan(a.Path) || !document.Has(a.Path) || document.Holds(a.Path, a.Value) {
		return true
	}
	if !document.Holds(a.Path, a.ServerDefault) {
		return false
	}
	// An edit that leads from our value to the server's default is deliberate, unless an apply dropped the field.
	deliberate := u.edited && !u.written.droppedByApply(a.Path) || u.written.wrote(a.Path)
	// A file that spells out the default may have been created plainly. Letting it through now would only get it refused.
	return !deliberate || immutable(u.old, a.Path)
}

// immutable says whether an update that changes a path is refused.
func immutable(old *workload.Workload, path []string) bool {
	return !editable(old, path) && !slices.ContainsFunc(old.Fields.BackoffLimit, func(f workload.Field) bool { return slices.Equal(f.Path.Steps(), path) })
}

// roleRemains reports false for an addition to a role that the update removes.
func (u update) roleRemains(a plan.Addition) bool {
	for _, role := range u.old.Roles {
		if steps := role.Path.Steps(); hasPrefix(a.Path, steps) {
			return slices.ContainsFunc(u.new.Roles, func(r *workload.Role) bool { return r.Name == role.Name })
		}
	}
	return true
}

// editable says whether the stored workload lets an update change a path.
func editable(old *workload.Workload, path []string) bool {
	if old.Kind.Edits != workload.EditsRefused || hasPrefix(path, []string{"metadata"}) {
		return true
	}
	if old.Status.Suspended && inResources(old, path) {
		return true // Since Kubernetes 1.36. Elsewhere the user's own edit, from which ours follows, is refused anyway.
	}
	return old.TemplatesOpen() && slices.ContainsFunc(old.Roles, func(role *workload.Role) bool {
		open := []*workload.Path{
			role.TemplatePath.Child("metadata"),
			role.TemplatePath.Child("spec", "nodeSelector"),
			role.TemplatePath.Child("spec", "tolerations"),
		}
		if role.Job != nil {
			open = append(open, role.Job.Path.Child("completions")) // It may follow parallelism.
		}
		return slices.ContainsFunc(open, func(p *workload.Path) bool { return hasPrefix(path, p.Steps()) })
	})
}

func inResources(w *workload.Workload, path []string) bool {
	for _, role := range w.Roles {
		for container := range role.Containers() {
			if hasPrefix(path, container.Child("resources").Steps()) {
				return true
			}
		}
	}
	return false
}

// OwnerChanged says whether an update changes the owner annotation.
func OwnerChanged(old, updated *workload.Workload) bool {
	before, _, _ := old.Annotation(api.AnnotationOwner)
	after, _, _ := updated.Annotation(api.AnnotationOwner)
	return before != after
}

func recordedOwner(record *plan.Record) *metav1.OwnerReference {
	for _, a := range record.Added {
		var owner metav1.OwnerReference
		if slices.Equal(a.Path, ownerReferencesPath.Steps()) && json.Unmarshal(a.Value, &owner) == nil {
			return &owner
		}
	}
	return nil
}
