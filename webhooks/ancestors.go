package webhooks

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/workload"
)

// ownersQueue returns the queue in which Kueue holds the owner of a new workload, where that owner's controller is
// one that Muster does not know. Anyone can name an owner, so the requester must have that controller's right in the
// whole cluster, which no Role can grant.
func (h *handler) ownersQueue(ctx context.Context, req request, w *workload.Workload) (string, error) {
	owner := metav1.GetControllerOfNoCopy(w.Meta)
	mapping, err := h.client.RESTMapper().RESTMapping(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind())
	if isAbsent(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	right := authorizationv1.ResourceAttributes{Verb: "update", Group: mapping.Resource.Group, Resource: mapping.Resource.Resource, Subresource: workload.ControllerRight}
	if allowed, err := requesterMay(ctx, h.client, req, right); !allowed {
		return "", err
	}
	return cluster.QueueOf(ctx, h.reader, h.client.RESTMapper(), req.Namespace, owner.UID)
}
