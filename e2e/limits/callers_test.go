package limits_test

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

// askMuster sends the review of a new Job straight to the replica.
func askMuster(t *testing.T, path, ns string) *admissionv1.AdmissionResponse {
	t.Helper()
	var configuration registrationv1.ValidatingWebhookConfiguration
	must(t, c.Client.Get(t.Context(), client.ObjectKey{Name: "muster"}, &configuration))
	roots, err := certutil.NewPoolFromBytes(configuration.Webhooks[0].ClientConfig.CABundle)
	must(t, err)
	caller := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "muster.muster-system.svc"}}}
	body := fmt.Appendf(nil, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"1","operation":"CREATE",
		"kind":{"group":"batch","version":"v1","kind":"Job"},"namespace":%q,"object":%s}}`, ns, build.New("Job").JSON())
	response, err := caller.Post("https://"+c.Muster.WebhookAddress.String()+path, "application/json", bytes.NewReader(body))
	must(t, err)
	defer func() { must(t, response.Body.Close()) }()
	var review admissionv1.AdmissionReview
	must(t, json.NewDecoder(response.Body).Decode(&review))
	return review.Response
}

func TestACallerLearnsNothingOfANamespaceThatIsNotEnabled(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	putPolicy(t, ns, "limits", "{pod: {labels: {cost-centre: a}}, limits: {maxPods: 1}}")
	for _, path := range []string{"/mutate/workloads", "/validate/workloads"} {
		got := askMuster(t, path, ns)
		if !got.Allowed || got.Patch != nil {
			t.Errorf("%s: got %+v", path, got)
		}
		for _, other := range []string{"no-such-namespace", "kube-system", "", "../nodes"} {
			if diff := cmp.Diff(got, askMuster(t, path, other)); diff != "" {
				t.Errorf("%s tells %q from a namespace that exists:\n%s", path, other, diff)
			}
		}
	}

	// Nothing waits here for Muster's cache.
	must(t, c.Client.Update(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ns, Labels: map[string]string{api.LabelEnabled: "true"}}}))
	if got := askMuster(t, "/mutate/workloads", ns); !bytes.Contains(got.Patch, []byte("cost-centre")) {
		t.Errorf("a namespace that was just labelled gets the patch %s", got.Patch)
	}
	if got := askMuster(t, "/validate/workloads", ns); got.Allowed {
		t.Error("a namespace that was just labelled is not held to its limit")
	}
}
