package webhooks

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/workload"
)

// delegatorOf returns the stored workload whose delegate an object is by name and owner, or nil.
func (h *handler) delegatorOf(ctx context.Context, w *workload.Workload) (*workload.Workload, error) {
	claimed, found := h.catalog.Kinds.DelegatorOf(w.Kind, w.Meta)
	if !found {
		return nil, nil
	}
	parent, err := h.storedParent(ctx, claimed.Kind, client.ObjectKey{Namespace: w.Meta.Namespace, Name: w.Meta.Name})
	if parent == nil || !metav1.IsControlledBy(w.Meta, parent.Meta) {
		return nil, err
	}
	return parent, nil
}

// delegator returns the workload as part of which a request's object is admitted, or nil. Only its controller can
// create such an object. Anyone else's is a workload of its own, and stays one.
func (h *handler) delegator(ctx context.Context, req request, r review) (*workload.Workload, error) {
	parent, err := h.delegatorOf(ctx, r.workload)
	switch {
	case parent == nil:
		return nil, err
	case r.old == nil:
		if allowed, err := h.hasControllersRight(ctx, req, parent.Kind); !allowed {
			return nil, err
		}
	case admission.AdmittedAlone(r.old) || !metav1.IsControlledBy(r.old.Meta, parent.Meta):
		return nil, nil
	}
	return parent, nil
}

// mutateDelegate tells the controller nothing: the user has heard it all.
func (h *handler) mutateDelegate(parent *workload.Workload, r review) answer {
	if r.old != nil {
		return answer{patch: h.catalog.Update(defaulting.Request{Workload: r.workload, Parent: parent}, r.old).Patch()}
	}
	if result := defaulting.Delegate(r.workload, parent); result != nil && len(result.TooLarge) == 0 {
		return answer{patch: result.Patch()}
	}
	return answer{}
}

func (h *handler) validateDelegate(ctx context.Context, req request, parent *workload.Workload, r review) (answer, error) {
	admitter, err := h.admitterIn(ctx, req.Namespace)
	if err != nil || !admitter.HasLimits(parent.Through(r.workload)) {
		return answer{}, err
	}
	var outgrown []*workload.ChildObject
	if r.old != nil && r.workload.Outgrows(r.old) {
		if outgrown, err = cluster.OutgrownChildren(ctx, h.reader, r.old); err != nil {
			return answer{}, err
		}
	}
	if a := (answer{findings: admitter.ValidateDelegate(parent, r.workload, r.old, outgrown...)}); a.denies() || r.old != nil {
		return a, nil
	}
	return answer{}, nil
}

// topOf returns a stored workload as part of the one whose delegate it is, if any.
func (h *handler) topOf(ctx context.Context, w *workload.Workload) (*workload.Workload, error) {
	if admission.AdmittedAlone(w) {
		return w, nil
	}
	parent, err := h.delegatorOf(ctx, w)
	if parent == nil {
		return w, err
	}
	parent, _ = admission.Admitter{Cluster: h.cluster}.WithSource(parent)
	return parent.Through(w), nil
}
