package cluster

import (
	"cmp"
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"

	"github.com/muster-dev/muster/workload"
)

// suspendRight asks the API server whether Muster may suspend workloads, so that the answer holds however it was installed.
type suspendRight struct {
	reviews authorizationclient.SelfSubjectAccessReviewInterface
	kinds   *workload.Registry
	// namespace is one that Muster serves, or all.
	namespace string
}

// lacking returns what to tell the author of a policy for some kinds, or for all, if Muster may not suspend one of them.
func (r suspendRight) lacking(ctx context.Context, matches func(*workload.Kind) bool) (string, error) {
	for _, kind := range r.kinds.All() {
		if suspended := cmp.Or(kind.RunKind(), kind); matches(kind) && suspended.Suspend != nil {
			review, err := r.reviews.Create(ctx, &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
				ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: r.namespace, Verb: "patch", Group: suspended.Group, Resource: suspended.Resource},
			}}, metav1.CreateOptions{})
			if err != nil {
				return "", fmt.Errorf("ask for the right to suspend: %w", err)
			} else if !review.Status.Allowed {
				return fmt.Sprintf("spec.stuck.action: Suspend only reports, since Muster may not patch %s; set the chart value stuck.allowSuspend",
					suspended.GroupVersionResource().GroupResource()), nil
			}
		}
	}
	return "", nil
}
