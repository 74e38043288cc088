package webhooks

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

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
