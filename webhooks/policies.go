package webhooks

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
)

var policyKind = metav1.GroupVersionKind(v1alpha1.GroupVersion.WithKind("WorkloadPolicy"))

func (h *handler) validatePolicy(_ context.Context, req request) (answer, error) {
	if req.Kind != policyKind {
		return answer{}, badRequestError{fmt.Errorf("this route takes %s, and got %q", policyKind.Kind, req.Kind.String())}
	}
	var policy, old v1alpha1.WorkloadPolicy
	if err := jsondoc.Decode(req.Object.Raw, &policy); err != nil {
		return malformed(err), nil
	}
	// A bad policy that got in anyway must stay removable, finalizers and all.
	if jsondoc.Decode(req.OldObject.Raw, &old) == nil && equality.Semantic.DeepEqual(old.Spec, policy.Spec) {
		return answer{}, nil
	}
	var a answer
	for _, err := range h.catalog.CheckPolicy(&policy) {
		a.findings = append(a.findings, validation.Finding{Severity: v1alpha1.SeverityError, Field: err.Field, Message: err.ErrorBody()})
	}
	return a, nil
}
