package explain

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
)

func TestHandedToAnAbsentController(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, jobSet(shape{spec: "managedBy: example.com/dispatcher"})).Must(t)
	expect(t, ns, "jobset/train", pending("no-controller", "example.com/dispatcher"))
}

func TestSpecThatOnlyAChildRefuses(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for _, kind := range []string{"jobset", "lws", "pytorchjob"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.PlainNamespace(t)
			c.Create(t, ns, makers[kind](shape{container: "volumeMounts: [{name: data, mountPath: /data}]"})).Must(t)
			expect(t, ns, kind+"/train", pending("invalid-spec", "The controller rejected the spec", ".spec.containers[0].volumeMounts[0].name"))
		})
	}
}

func TestPodsCannotBeCreated(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for name, test := range map[string]struct {
		prepare func(t *testing.T, ns string)
		shape   shape
		want    answer
		// eachKind is set where the controllers' own words matter.
		eachKind bool
	}{
		"quota": {
			prepare: limitPods, eachKind: true, shape: shape{pods: 3},
			want: pending("quota", `ResourceQuota "small"`, "pods: 1 of 1 in use"),
		},
		"Pod Security": {
			prepare: enforceRestricted, eachKind: true,
			want: pending("pod-security", "restricted:latest", "allowPrivilegeEscalation"),
		},
		"service account": {
			prepare: func(*testing.T, string) {}, shape: shape{pod: "serviceAccountName: trainer"},
			want: pending("missing-service-account", `"trainer"`),
		},
		"webhook that denies": {
			prepare: func(t *testing.T, ns string) { addWebhook(t, ns, deny) },
			want:    pending("admission-denied", "pods.example.com", `no \x1b[2Jpods today`),
		},
		"webhook that is down": {
			prepare: func(t *testing.T, ns string) { addWebhook(t, ns, http.NotFound) },
			want:    pending("webhook-down", "pods.example.com"),
		},
	} {
		for kind, manifest := range makers {
			if !test.eachKind && kind != "job" {
				continue
			}
			t.Run(name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				ns := c.PlainNamespace(t)
				test.prepare(t, ns)
				c.Create(t, ns, manifest(test.shape)).Must(t)
				expect(t, ns, kind+"/train", test.want)
			})
		}
	}
}

func TestRefusalThatWasOvercomeIsNoCause(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, job(shape{pod: "serviceAccountName: trainer"})).Must(t)
	expect(t, ns, "job/train", pending("missing-service-account"))

	c.Create(t, ns, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: trainer}}").Must(t)
	expect(t, ns, "job/train", healthy())
}

func TestFollowersThatWaitForTheirLeaderAreNotRefused(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, jobSet(shape{
		pods: 3, pod: "nodeSelector: {pool: none}",
		meta: "annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: example.com/rack}",
	})).Must(t)
	expect(t, ns, "jobset/train", answer{state: diagnosis.StatePending, cause: "no-node-selector", says: []string{"[start-order]"}})
}

func limitPods(t *testing.T, ns string) {
	c.Create(t, ns, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: small}, spec: {hard: {pods: "1"}}}`).Must(t)
	cluster.WaitFor(t, "the quota is counted", func(ctx context.Context) error {
		var quota corev1.ResourceQuota
		if err := c.Client.Get(ctx, client.ObjectKey{Namespace: ns, Name: "small"}, &quota); err != nil || len(quota.Status.Used) == 0 {
			return errors.Join(err, errors.New("it has no status"))
		}
		return nil
	})
}

func enforceRestricted(t *testing.T, ns string) {
	c.Apply(t, ns, fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}}", ns)).Must(t)
	waitUntilPodsAreRefused(t, ns)
}

func addWebhook(t *testing.T, ns string, handler http.HandlerFunc) {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	bundle, err := json.Marshal(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	if err != nil {
		t.Fatal(err)
	}
	c.Create(t, ns, fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: pods.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: %[2]q, caBundle: %[3]s}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
`, ns, server.URL, bundle)).Must(t)
	waitUntilPodsAreRefused(t, ns)
}

func deny(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Result: &metav1.Status{Message: "no \x1b[2Jpods today"}}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review)
}

func waitUntilPodsAreRefused(t *testing.T, ns string) {
	cluster.WaitFor(t, "pods are refused", func(context.Context) error {
		if c.Create(t, ns, "{apiVersion: v1, kind: Pod, metadata: {name: probe}, spec: {containers: [{name: a, image: a}]}}", cluster.DryRun).Err == nil {
			return errors.New("one was admitted")
		}
		return nil
	})
}
