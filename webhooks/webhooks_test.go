package webhooks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
)

type fixedPolicies struct {
	set policy.Set
	err error
}

func (f fixedPolicies) For(context.Context, string) (policy.Set, map[string]string, error) {
	return f.set, nil, f.err
}

func (f fixedPolicies) All() policy.Set {
	return f.set
}

var allServed = servedNamespaces{enabled: func(context.Context, string) (bool, error) { return true, nil }}

func testRoutes(policies fixedPolicies) map[string]http.Handler {
	ctrllog.SetLogger(logr.Discard())
	return routes(&handler{catalog: admission.Builtin(), policies: policies, served: allServed, reader: &family{}})
}

// reviewOf returns a CREATE review, or an UPDATE review if there is an old object.
func reviewOf(kind metav1.GroupVersionKind, object, old []byte) []byte {
	request := &admissionv1.AdmissionRequest{
		UID: "1", Kind: kind, Name: "train", Namespace: "research", Operation: admissionv1.Create,
		Object: runtime.RawExtension{Raw: object}, OldObject: runtime.RawExtension{Raw: old},
	}
	if old != nil {
		request.Operation = admissionv1.Update
	}
	return jsondoc.Marshal(admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request})
}

func kindOfBuilder(b build.Builder) metav1.GroupVersionKind {
	return metav1.GroupVersionKind(b.Kind().GroupVersionKind)
}

func creating(b build.Builder) []byte {
	return reviewOf(kindOfBuilder(b), b.JSON(), nil)
}

func record(route http.Handler, body []byte) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	route.ServeHTTP(recorder, request)
	return recorder
}

func post(t testing.TB, route http.Handler, body []byte) *admissionv1.AdmissionResponse {
	t.Helper()
	var review admissionv1.AdmissionReview
	answer := record(route, body).Body.Bytes()
	if err := json.Unmarshal(answer, &review); err != nil || review.Response == nil {
		t.Fatalf("the answer to %q is %q: %v", body, answer, err)
	}
	return review.Response
}

var badReviews = []string{
	``, `{`, `null`, `[]`, `{}`,
	`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview"}`,
	`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":null}`,
	`{"apiVersion":"admission.k8s.io/v9","kind":"AdmissionReview","request":{}}`,
	`{"apiVersion":"v1","kind":"Pod"}`,
	`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"kind":{"group":"batch","version":"v1","kind":"Job"},"operation":"CREATE","object":null}}`,
}

func TestABadReviewGetsAClearAnswer(t *testing.T) {
	for path, route := range testRoutes(fixedPolicies{}) {
		for _, body := range badReviews {
			if got := post(t, route, []byte(body)); got.Allowed || got.Result.Code != http.StatusBadRequest || got.Result.Message == "" {
				t.Errorf("%s: %q gets %+v", path, body, got)
			}
		}
	}
}

func TestWorkloadVerdicts(t *testing.T) {
	torch := build.New("PyTorchJob")
	kind, broken := kindOfBuilder(torch), torch.Annotate(api.AnnotationGang, "yes")
	for name, test := range map[string]struct {
		review  []byte
		refusal []string
	}{
		"a good workload":             {review: creating(torch)},
		"all faults at once":          {creating(broken.Annotate(api.AnnotationStart, "now")), []string{"annotations[muster.dev/gang]", "annotations[muster.dev/start]"}},
		"a null spec":                 {creating(torch.Set("spec", "null")), []string{"spec.pytorchReplicaSpecs"}},
		"a null role":                 {creating(torch.Set("spec.pytorchReplicaSpecs", `{"Worker":null}`)), []string{"spec.pytorchReplicaSpecs"}},
		"a wrong type":                {creating(torch.Set("spec.pytorchReplicaSpecs.Worker.replicas", `"2"`)), []string{"replicas"}},
		"an update that adds a fault": {reviewOf(kind, broken.JSON(), torch.JSON()), []string{"muster.dev/gang"}},
		"an update that keeps one":    {review: reviewOf(kind, broken.Pods(3).JSON(), broken.JSON())},
		"an update while terminating": {review: reviewOf(kind, broken.JSON(), torch.Set("metadata.deletionTimestamp", `"2026-01-01T00:00:00Z"`).JSON())},
		"a kind of a later release":   {review: reviewOf(metav1.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "LaterJob"}, []byte("{}"), nil)},
	} {
		routes := testRoutes(fixedPolicies{})
		if got := post(t, routes["/mutate/workloads"], test.review); !got.Allowed {
			t.Errorf("%s: the mutating step refuses: %s", name, got.Result.Message)
		}
		got := post(t, routes["/validate/workloads"], test.review)
		if got.Allowed != (test.refusal == nil) {
			t.Errorf("%s: got %+v", name, got)
		}
		for _, field := range test.refusal {
			if !strings.Contains(got.Result.Message, field) {
				t.Errorf("%s: %q does not name %s", name, got.Result.Message, field)
			}
		}
	}
}

func TestTheCallFailsBeforeThePoliciesAreRead(t *testing.T) {
	routes := testRoutes(fixedPolicies{err: errors.New("not yet")})
	for _, path := range []string{"/mutate/workloads", "/validate/workloads"} {
		if got := record(routes[path], creating(build.New("Job"))); got.Code != http.StatusInternalServerError || !strings.Contains(got.Body.String(), "not yet") {
			t.Errorf("%s: got %+v", path, got)
		}
	}
}

func TestAnAuditGoesToTheAuditLogWithoutValues(t *testing.T) {
	routes := testRoutes(fixedPolicies{set: build.Policies("{mode: Audit, pod: {labels: {a: secret}}, limits: {maxPods: 1}}")})
	mutated, validated := post(t, routes["/mutate/workloads"], creating(build.New("Job"))), post(t, routes["/validate/workloads"], creating(build.New("Job")))
	if got, want := mutated.AuditAnnotations["would-set"], "spec.template.metadata.labels[a] [audit]"; got != want || mutated.Patch != nil {
		t.Errorf("got %q and the patch %s, want %q and none", got, mutated.Patch, want)
	}
	if got, want := validated.AuditAnnotations["would-deny"], "spec.parallelism [limit-pods]"; got != want || !validated.Allowed {
		t.Errorf("got %q, want %q and admission", got, want)
	}
}

func TestWarningsAreLinesWithinTheBudget(t *testing.T) {
	var a answer
	for i := range 200 {
		a.findings = append(a.findings, validation.Finding{Rule: "r", Severity: v1alpha1.SeverityWarning, Field: fmt.Sprint("f", i), Message: "\x1b[2J\n" + strings.Repeat("é", 300)})
	}
	warnings := a.warnings()
	if want := fmt.Sprint(200-len(warnings)+1, " more warnings"); !strings.HasPrefix(warnings[len(warnings)-1], want) {
		t.Errorf("the last line is %q, want %q", warnings[len(warnings)-1], want)
	}
	if all := strings.Join(warnings, ""); len(all) > 2048 || len(warnings[0]) > 256 || strings.ContainsAny(all, "\x1b\n") || !strings.HasSuffix(warnings[0], "... [r]") {
		t.Errorf("got %q", warnings)
	}
}

func TestAPodWithAnUnusablePlanStillRuns(t *testing.T) {
	got := post(t, testRoutes(fixedPolicies{})["/mutate/pods"], reviewOf(podKind, []byte(`{"metadata":{"annotations":{"muster.dev/plan":"{"}}}`), nil))
	if !got.Allowed || got.Patch != nil || len(got.Warnings) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestABadPolicyIsRefusedButStaysRemovable(t *testing.T) {
	route, bad := testRoutes(fixedPolicies{})["/validate/policies"], jsondoc.Marshal(build.Policy("p", "rules: {gang-sise: warning}"))
	if got := post(t, route, reviewOf(policyKind, bad, nil)); got.Allowed || !strings.Contains(got.Result.Message, "did you mean gang-size?") {
		t.Errorf("create: got %+v", got)
	}
	if got := post(t, route, reviewOf(policyKind, bad, bad)); !got.Allowed {
		t.Errorf("an update of metadata: got %+v", got)
	}
}

func FuzzReview(f *testing.F) {
	for _, body := range badReviews {
		f.Add([]byte(body))
	}
	for _, kind := range build.Kinds() {
		b := build.New(kind)
		f.Add(creating(b))
		f.Add(reviewOf(kindOfBuilder(b), b.Pods(3).JSON(), b.Annotate(api.AnnotationPlan, `{"v":1,"added":[{"path":["spec","x"],"value":1},{"path":[]}]}`).JSON()))
	}
	for _, m := range append(sample.Others(), sample.JobSet.With("$main.command", `[sh, -c, "X=2; torchrun --nnodes=$X t.py"]`)) {
		kind := metav1.GroupVersionKind(m.Kind.GroupVersionKind)
		f.Add(reviewOf(kind, m.JSON(), nil))
		f.Add(reviewOf(kind, m.With("metadata.labels", "{team: a}").JSON(), m.JSON()))
	}
	const validations = `validations: [{name: image, forEach: container, expression: "container.image.contains('/')"}]`
	f.Add(reviewOf(policyKind, jsondoc.Marshal(build.Policy("p", "{pod: {volumes: [{name: a}]}, "+validations+"}")), nil))
	routes := testRoutes(fixedPolicies{set: build.Policies("{gang: {backend: kai}, limits: {maxPods: 8}, " + validations + "}")})
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, route := range routes {
			post(t, route, body)
		}
	})
}

func TestAReviewPastTheLimitIsRefusedUnread(t *testing.T) {
	got := post(t, testRoutes(fixedPolicies{})["/mutate/pods"], bytes.Repeat([]byte(" "), maxReviewBytes+1))
	if got.Allowed || got.Result.Code != http.StatusRequestEntityTooLarge || !strings.Contains(got.Result.Message, "too large") {
		t.Errorf("got %+v", got)
	}
}

func TestAPanicFailsTheCall(t *testing.T) {
	broken := route{name: "broken", kinds: admission.Builtin().Kinds, handle: func(context.Context, request) (answer, error) { panic("oops") }}
	if got := record(broken, creating(build.New("Job"))); got.Code != http.StatusInternalServerError || !strings.Contains(got.Body.String(), "oops") {
		t.Errorf("got %+v", got)
	}
}
