package defaulting

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// Delegate plans the workload that another's controller makes, with the defaults that the other was created with.
// It returns nil if Muster did not plan that one.
func Delegate(made, parent *workload.Workload) *Result {
	record, err := plan.ReadRecord(parent.Meta.Annotations)
	if err != nil {
		return nil
	}
	return new(Create(Request{Workload: made, Parent: parent, Confined: record.Confined}, &record.Defaults))
}

// Resolve joins a bare workload with its delegate as that will be stored. The result is empty if that gets no plan.
func Resolve(bare *workload.Workload) (*workload.Workload, Result) {
	joined := bare.Resolve()
	if result := Delegate(joined.Maker(), bare); result != nil {
		if planned, err := joined.Reread(result.Object()); err == nil {
			return planned, *result
		}
	}
	return joined, Result{}
}

// foreseeDelegate completes the result for a bare workload with what planning its delegate will come to.
func (r *Result) foreseeDelegate(w *workload.Workload) {
	bare, err := w.Reread(r.Object())
	if err != nil {
		return
	}
	joined, made := Resolve(bare)
	if joined.Guessed {
		return
	}
	r.Delegated, r.Skipped, r.TooLarge = made.Additions, append(r.Skipped, made.Skipped...), append(r.TooLarge, made.TooLarge...)
	if bare.Run.Labels[kueue.QueueLabel] != "" {
		r.disclose(joined)
	}
}

// disclose tells Kueue of the node selectors and tolerations that the delegate will get. It chooses a flavor by
// them, and never looks at the delegate. The entry is in no record, since Kueue writes the whole list again.
func (r *Result) disclose(joined *workload.Workload) {
	delegator := joined.Kind.Delegate().Delegator
	list := disclosureList(joined)
	roles := map[string]corev1.PodSpec{}
	for _, role := range joined.Roles {
		placement, setting := addedPlacement(role, r.Delegated)
		switch {
		case r.document.Has(list) && setting != "":
			r.Skipped = append(r.Skipped, field.Forbidden(role.TemplatePath.Child("spec", "tolerations").Field(),
				"the policy's "+setting+" is skipped: pods get it, but Kueue sees only this list; add it here if a flavor has that taint"))
		case len(placement.NodeSelector)+len(placement.Tolerations) > 0:
			roles[role.Name] = placement
		}
	}
	if len(roles) > 0 && !r.document.Has(list) {
		a := plan.Addition{Path: list, Value: delegator.Disclose(roles), Element: true, Field: workload.NewPath(list...).String()}
		if write(r.document, a) {
			r.Additions = append(slices.Clip(r.Additions), a)
		}
	}
}

// addedPlacement returns what some additions put into a role's node selector and tolerations, and the setting behind one of those.
func addedPlacement(role *workload.Role, additions []plan.Addition) (placement corev1.PodSpec, toleration string) {
	spec := role.TemplatePath.Child("spec")
	placement.NodeSelector = map[string]string{}
	for _, a := range additions {
		switch key := a.Path[len(a.Path)-1]; {
		case hasPrefix(a.Path, spec.Child("nodeSelector").Steps()):
			placement.NodeSelector[key] = role.Template.Spec.NodeSelector[key]
		case hasPrefix(a.Path, spec.Child("tolerations").Steps()): // The role has none of its own.
			placement.Tolerations, toleration = role.Template.Spec.Tolerations, a.Setting
		}
	}
	return placement, toleration
}

func disclosureList(w *workload.Workload) []string {
	steps := w.Kind.Delegate().Delegator.Disclosure().Steps()
	return steps[:len(steps)-1]
}

// disclosed returns the entry that disclose has put into a workload, if any.
func disclosed(w *workload.Workload) []plan.Addition {
	delegate := w.Kind.Delegate()
	if delegate == nil {
		return nil
	}
	entry := jsondoc.New(w.JSON()).Get(delegate.Delegator.Disclosure().Steps())
	if entry == nil {
		return nil
	}
	return []plan.Addition{{Path: disclosureList(w), Value: entry, Element: true}}
}

// restoreDisclosure gives way to a list that the user brings.
func restoreDisclosure(document *jsondoc.Document, old *workload.Workload) {
	for _, a := range disclosed(old) {
		if !document.Has(a.Path) {
			write(document, a)
		}
	}
}
