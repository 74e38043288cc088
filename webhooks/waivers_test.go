package webhooks

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAWaiverIsVisible(t *testing.T) {
	const rule = `validations: [{name: none, forEach: role, expression: "false", message: "no \e[31m roles"}]`
	route := testRoutes(fixedPolicies{set: build.Policies(
		"{"+rule+`, exceptions: [{rules: [none], namespace: research, expires: "2999-01-01T01:00:00+01:00", reason: "a\npaper"}]}`,
		"{"+rule+", mode: Audit}",
	)})["/validate/workloads"]
	var logged []string
	log := funcr.New(func(_, line string) { logged = append(logged, line) }, funcr.Options{})
	review := jsondoc.New(creating(build.New("PyTorchJob")))
	review.Set([]string{"request", "userInfo", "username"}, jsondoc.Marshal("ada"))
	recorder := httptest.NewRecorder()
	route.ServeHTTP(recorder, httptest.NewRequestWithContext(logr.NewContext(t.Context(), log), http.MethodPost, "/", bytes.NewReader(review.Bytes())))
	var answer admissionv1.AdmissionReview
	if err := json.Unmarshal(recorder.Body.Bytes(), &answer); err != nil || !answer.Response.Allowed {
		t.Fatal(err, recorder.Body)
	}

	const master, worker, until = "spec.pytorchReplicaSpecs[Master]", "spec.pytorchReplicaSpecs[Worker]", "2999-01-01T00:00:00Z"
	if want := "waived until " + until + " (a paper): " + master + `: Forbidden: no \x1b[31m roles [a/none]`; answer.Response.Warnings[0] != want {
		t.Errorf("the warnings are %q, want first %q", answer.Response.Warnings, want)
	}
	if diff := cmp.Diff(map[string]string{
		"waived":     master + " [a/none] by policy a until " + until + ": a paper; " + worker + " [a/none] by policy a until " + until + ": a paper",
		"would-deny": master + " [b/none]; " + worker + " [b/none]",
	}, answer.Response.AuditAnnotations); diff != "" {
		t.Error(diff)
	}
	const who = `"kind"="PyTorchJob" "namespace"="research" "name"="train" "user"="ada" "operation"="CREATE" "dryRun"=false`
	if len(logged) != 2 || !strings.Contains(logged[0], `waives an error" `+who+` "policy"="a" "rule"="a/none"`) ||
		!strings.Contains(logged[1], `would be refused" `+who+` "policy"="b" "rule"="b/none"`) {
		t.Errorf("the log has %q", logged)
	}
}

func TestAValidationRefuses(t *testing.T) {
	route := testRoutes(fixedPolicies{set: build.Policies("validations: [{name: size, expression: workload.pods < 3}]")})["/validate/workloads"]
	for pods, want := range map[int]bool{2: true, 3: false} {
		if got := post(t, route, creating(build.New("Job").Pods(pods))); got.Allowed != want || !want && !strings.HasSuffix(got.Result.Message, "[a/size]") {
			t.Errorf("%d pods: got %+v", pods, got)
		}
	}
}
