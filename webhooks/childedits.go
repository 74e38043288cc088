package webhooks

import (
	"context"
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// reasonOverLimit is the reason of the Event about edits that passed a limit together, where each alone was within it.
const reasonOverLimit = "OverLimit"

// validateChild holds an edit of a child to its parent's limits. The chart lets the known controllers go by.
func (h *handler) validateChild(ctx context.Context, req request) (answer, error) {
	kind := h.catalog.Kinds.ChildKind(schema.GroupVersionResource(req.Resource))
	if kind == nil {
		return unknownKind(req), nil
	}
	edit, err := h.readChildEdit(ctx, kind, req)
	if err != nil || edit == nil {
		return answer{}, err
	}
	admitter, err := h.admitterIn(ctx, req.Namespace)
	if err != nil || !admitter.HasLimits(edit.Parent.WithChildren(edit.Child)) {
		return answer{}, err
	}
	shares := !edit.Parent.HasRun(edit.Child) && edit.Child.Outgrows(edit.Parent)
	if shares {
		outgrown, err := cluster.OutgrownChildren(ctx, h.reader, edit.Parent)
		if err != nil {
			return answer{}, err
		}
		edit.Siblings = slices.DeleteFunc(outgrown, func(c *workload.ChildObject) bool { return c.Meta.Name == edit.Child.Meta.Name })
	}
	a := answer{findings: admitter.ValidateChild(*edit)}
	if a.denies() && edit.Old != nil && edit.Old.Suspended && h.kueue.sent(ctx, req) {
		return a.lenient(), nil // Kueue gives back the count that it took off, whatever the parent asks by now.
	}
	if shares && !a.denies() && !ptr.Deref(req.DryRun, false) {
		h.later.run(ctx, req, func(ctx context.Context) { h.recount(ctx, admitter, *edit) })
	}
	return a, nil
}

// readChildEdit returns nil where there is no parent to judge by.
func (h *handler) readChildEdit(ctx context.Context, kind *workload.Kind, req request) (*admission.ChildEdit, error) {
	child, old, err := h.readChild(ctx, kind, req)
	if err != nil {
		return nil, err
	}
	parent, err := h.parentOf(ctx, req.Namespace, child)
	if err != nil || parent == nil {
		return nil, err
	}
	if old != nil && !parent.Has(old) {
		old = nil // The edit hands it to the parent.
	}
	if old == nil && parent.HasRun(child) {
		return nil, nil // Unless it equals the template, it is admitted as a workload of its own.
	}
	return &admission.ChildEdit{Parent: parent, Child: child, Old: old}, nil
}

func (h *handler) readChild(ctx context.Context, kind *workload.Kind, req request) (child, old *workload.ChildObject, err error) {
	if req.SubResource != "" {
		var scale autoscalingv1.Scale
		if err := jsondoc.Decode(req.Object.Raw, &scale); err != nil {
			return nil, nil, badRequestError{fmt.Errorf("decode Scale: %w", err)}
		}
		if old, err = cluster.GetChild(ctx, h.reader, kind, client.ObjectKey{Namespace: req.Namespace, Name: req.Name}); err != nil {
			return nil, nil, err
		}
		scaled := *old
		scaled.Parts = slices.Clone(old.Parts)
		scaled.Parts[0].Pods = int64(scale.Spec.Replicas)
		return &scaled, old, nil
	}
	if child, err = kind.DecodeChild(req.Object.Raw); err == nil && req.Operation == admissionv1.Update {
		old, err = kind.DecodeChild(req.OldObject.Raw)
	}
	if err != nil {
		return nil, nil, badRequestError{err}
	}
	return child, old, nil
}

// validateWithChildren judges a workload that grows beside children that have grown by themselves.
func (h *handler) validateWithChildren(ctx context.Context, admitter admission.Admitter, w, old *workload.Workload) ([]validation.Finding, error) {
	if old == nil || len(w.Kind.Children) == 0 || !w.Outgrows(old) || !admitter.HasLimits(w) {
		return nil, nil
	}
	outgrown, err := cluster.OutgrownChildren(ctx, h.reader, old)
	if err != nil {
		return nil, err
	}
	// The controller writes the workload's own values over those of the leaders' child.
	outgrown = slices.DeleteFunc(outgrown, func(c *workload.ChildObject) bool { return c.Leads(old) })
	if len(outgrown) == 0 {
		return nil, nil
	}
	return admitter.ValidateLimits(w.WithChildren(outgrown...), old.WithChildren(outgrown...)), nil
}

// recount reports what admission cannot refuse: edits of several children at once, none of which saw the others.
func (h *handler) recount(ctx context.Context, admitter admission.Admitter, edit admission.ChildEdit) {
	key := client.ObjectKey{Namespace: edit.Parent.Meta.Namespace, Name: edit.Child.Meta.Name}
	if wait.PollUntilContextTimeout(ctx, time.Second, longestWait, true, func(ctx context.Context) (bool, error) {
		stored, err := cluster.GetChild(ctx, h.reader, edit.Child.Kind, key)
		return err == nil && (edit.Old == nil || stored.Meta.Generation > edit.Old.Meta.Generation), nil
	}) != nil {
		return
	}
	parent, err := h.parentOf(ctx, key.Namespace, edit.Child)
	if err != nil || parent == nil {
		return
	}
	if outgrown, err := cluster.OutgrownChildren(ctx, h.reader, parent); err == nil {
		findings := admitter.ValidateLimits(parent.WithChildren(outgrown...), parent.WithChildren())
		h.later.announce(parent, reasonOverLimit, "Edits of its children took it over a limit", findings)
	}
}
