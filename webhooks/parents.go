package webhooks

import (
	"context"
	"errors"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/workload"
)

// parents returns the stored workload of which a new one claims to be a run, if there is one.
func (h *handler) parents(ctx context.Context, w *workload.Workload) ([]*workload.Workload, error) {
	claimed, found := h.catalog.Kinds.RunOf(w.Kind, w.Meta)
	if !found {
		return nil, nil
	}
	parent, err := cluster.GetWorkload(ctx, h.reader, claimed.Kind, client.ObjectKey{Namespace: w.Meta.Namespace, Name: claimed.Reference.Name})
	if isAbsent(err) {
		return nil, nil
	}
	return []*workload.Workload{parent}, err
}

// parentOf returns the stored workload whose child an object is, or nil.
func (h *handler) parentOf(ctx context.Context, namespace string, child *workload.ChildObject) (*workload.Workload, error) {
	kind, name := h.catalog.Kinds.ClaimedBy(child)
	if kind == nil {
		return nil, nil
	}
	parent, err := h.storedParent(ctx, kind, client.ObjectKey{Namespace: namespace, Name: name})
	if parent == nil || !parent.Has(child) {
		return nil, err
	}
	return h.topOf(ctx, parent)
}

// storedParent returns nil where a claim leads to nothing that can be read.
func (h *handler) storedParent(ctx context.Context, kind *workload.Kind, key client.ObjectKey) (*workload.Workload, error) {
	// Nothing has validated the name yet, and it is going into a URL.
	if len(content.IsDNS1123Subdomain(key.Name)) > 0 {
		return nil, nil
	}
	parent, err := cluster.GetWorkload(ctx, h.reader, kind, key)
	if isAbsent(err) || errors.Is(err, cluster.ErrUnreadable) {
		return nil, nil
	}
	return parent, err
}

// parentPlacing returns the stored workload whose controller would make this very object, or nil. That is how a
// controller is known whose rights do not tell it from a user.
func (h *handler) parentPlacing(ctx context.Context, w *workload.Workload) (*workload.Workload, error) {
	if _, run := h.catalog.Kinds.RunOf(w.Kind, w.Meta); run || !h.catalog.Kinds.IsChild(w.Kind, w.Meta) {
		return nil, nil
	}
	child := w.AsChild()
	parent, err := h.parentOf(ctx, w.Meta.Namespace, child)
	if parent == nil || !admission.TakesItsPlace(parent, child) {
		return nil, err
	}
	return parent, err
}

// isChild says whether a request is about an object that was admitted as part of its parent. An edit of one
// that mirrors its parent is left to validateChild: an autoscaler makes those.
func (h *handler) isChild(ctx context.Context, r review) (bool, error) {
	if r.old == nil {
		parent, err := h.parentPlacing(ctx, r.workload)
		return parent != nil, err
	}
	if !h.catalog.Kinds.EditedAsChild(r.old.Kind, r.old.Meta) || admission.AdmittedAlone(r.old) {
		return false, nil
	}
	parent, err := h.parentOf(ctx, r.workload.Meta.Namespace, r.old.AsChild())
	return parent != nil && parent.Has(r.workload.AsChild()), err
}

// fromController says whether an update of a child comes from someone with the right of its parent's controller,
// and leaves it as the parent asks.
func (h *handler) fromController(ctx context.Context, req request, w *workload.Workload) (bool, error) {
	parent, err := h.parentPlacing(ctx, w)
	if parent == nil || err != nil {
		return false, err
	}
	return h.hasControllersRight(ctx, req, parent.Maker().Kind)
}

func (h *handler) hasControllersRight(ctx context.Context, req request, kind *workload.Kind) (bool, error) {
	return requesterMay(ctx, h.client, req, authorizationv1.ResourceAttributes{
		Verb: "update", Group: kind.Group, Resource: kind.Resource, Subresource: workload.ControllerRight, Namespace: req.Namespace,
	})
}
