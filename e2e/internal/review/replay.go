package review

import (
	"context"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// Replay gives every new pod of a namespace one patch, and does nothing else. No webhook that makes that
// patch can cost less. The API server takes a moment to start calling it.
func Replay(ctx context.Context, c client.Client, namespace string, patch []byte) (stop func(), err error) {
	server, authority, err := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // Without the UID, the API server refuses the answer.
		_, _ = w.Write(jsondoc.Marshal(admissionv1.AdmissionReview{
			TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"},
			Response: &admissionv1.AdmissionResponse{
				UID: types.UID(gjson.GetBytes(body, "request.uid").Str), Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch),
			},
		}))
	}))
	if err != nil {
		return nil, err
	}
	hook := webhook(server.URL, authority, namespace)
	hook.FailurePolicy = new(registrationv1.Fail)
	hook.Rules[0].Operations, hook.Rules[0].Resources = []registrationv1.OperationType{registrationv1.Create}, []string{"pods"}
	configuration := &registrationv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "zz-replay"}, Webhooks: []registrationv1.MutatingWebhook{hook}}
	if err := c.Create(ctx, configuration); err != nil {
		server.Close()
		return nil, err
	}
	return server.Close, nil
}
