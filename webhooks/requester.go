package webhooks

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// requesterMay asks the API server whether the sender of a request has a right.
func requesterMay(ctx context.Context, c client.Client, req request, right authorizationv1.ResourceAttributes) (bool, error) {
	user := req.UserInfo
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{}, ResourceAttributes: &right,
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	err := c.Create(ctx, review)
	return review.Status.Allowed, err
}
