package webhooks

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// parents returns the stored workload of which a new one claims to be a run, if there is one.
func (h *workloadHandler) parents(ctx context.Context, w *workload.Workload) ([]*workload.Workload, error) {
	claimed, found := w.Kind.RunOf(w.Meta)
	if !found {
		return nil, nil
	}
	var stored unstructured.Unstructured
	stored.SetGroupVersionKind(claimed.Kind.GroupVersionKind)
	if err := h.reader.Get(ctx, client.ObjectKey{Namespace: w.Meta.Namespace, Name: claimed.Reference.Name}, &stored); isAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the %s that the %s was made from: %w", claimed.Kind.Kind, w.Kind.Kind, err)
	}
	parent, err := claimed.Kind.Decode(jsondoc.Marshal(&stored))
	return []*workload.Workload{parent}, err
}
