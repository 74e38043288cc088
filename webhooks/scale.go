package webhooks

import (
	"context"
	"errors"
	"fmt"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// validateScale judges a change of /scale as the update that it amounts to. The request holds nothing
// but the count, so the workload is read.
func (h *handler) validateScale(ctx context.Context, kind *workload.Kind, req request) (answer, error) {
	var scale autoscalingv1.Scale
	if err := jsondoc.Decode(req.Object.Raw, &scale); err != nil {
		return answer{}, badRequestError{fmt.Errorf("decode Scale: %w", err)}
	}
	old, err := cluster.GetWorkload(ctx, h.reader, kind, client.ObjectKey{Namespace: req.Namespace, Name: req.Name})
	if err != nil && !errors.Is(err, cluster.ErrUnreadable) {
		return answer{}, err
	}
	if err != nil || old.Fields.Scale == nil || old.Meta.DeletionTimestamp != nil {
		return answer{}, nil //nolint:nilerr // Scaling introduces no fault in what was unreadable before.
	}
	document := jsondoc.New(old.JSON())
	document.Set(old.Fields.Scale.Steps(), jsondoc.Marshal(scale.Spec.Replicas))
	scaled, err := kind.Decode(document.Bytes())
	if err != nil {
		return malformed(err), nil
	}
	if child, err := h.isChild(ctx, review{workload: scaled, old: old}); child || err != nil {
		return answer{}, err
	}
	return h.judge(ctx, req, validation.Input{Workload: scaled, Old: old, Scaled: true})
}
