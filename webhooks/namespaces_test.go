package webhooks

import (
	"context"
	"errors"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
)

func TestOnlyServedNamespacesAreJudged(t *testing.T) {
	enabled := func(_ context.Context, namespace string) (bool, error) {
		if namespace == "unknown" {
			return false, errors.New("no answer")
		}
		return namespace != "plain", nil
	}
	for name, c := range map[string]struct {
		served        servedNamespaces
		namespace     string
		judged, fails bool
	}{
		"enabled":                 {namespace: "research", judged: true},
		"not enabled":             {namespace: "plain"},
		"enabled and listed":      {served: servedNamespaces{only: []string{"research"}}, namespace: "research", judged: true},
		"enabled but not listed":  {served: servedNamespaces{only: []string{"vision"}}, namespace: "research"},
		"enabled but Muster's":    {served: servedNamespaces{never: []string{"research"}}, namespace: "research"},
		"one that cannot be read": {namespace: "unknown", fails: true},
	} {
		c.served.enabled = enabled
		judged := false
		_, err := c.served.guard(func(context.Context, request) (answer, error) {
			judged = true
			return answer{}, nil
		})(t.Context(), request{AdmissionRequest: &admissionv1.AdmissionRequest{Namespace: c.namespace}})
		if judged != c.judged || (err != nil) != c.fails {
			t.Errorf("%s: judged is %t, and the error %v", name, judged, err)
		}
	}
}
