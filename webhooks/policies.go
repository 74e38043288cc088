package webhooks

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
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
	known := sets.New[string]()
	if jsondoc.Decode(req.OldObject.Raw, &old) == nil {
		if equality.Semantic.DeepEqual(old.Spec, policy.Spec) {
			return answer{}, nil
		}
		for _, err := range h.catalog.CheckPolicy(&old) {
			known.Insert(err.Error())
		}
	}
	var a answer
	for _, err := range h.catalog.CheckPolicy(&policy) {
		finding := validation.Finding{Severity: v1alpha1.SeverityError, Field: err.Field, Message: err.ErrorBody()}
		if known.Has(err.Error()) { // After a rollback, a limit can be changed without giving up the newer release's entries.
			finding.Severity = v1alpha1.SeverityWarning
		}
		a.findings = append(a.findings, finding)
	}
	if !a.denies() {
		a.findings = append(a.findings, admission.Admitter{Policies: h.policies.All(), Cluster: h.cluster, Now: time.Now()}.PolicyWarnings(&policy)...)
	}
	return a, nil
}
