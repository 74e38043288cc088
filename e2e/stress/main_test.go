package stress

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet, cluster.LWS},
	Nodes: []cluster.Node{{
		Name: "node-0", Labels: map[string]string{payload.PoolLabel: payload.Pool},
		Capacity: map[corev1.ResourceName]string{"cpu": "100k", "memory": "1Pi", payload.GPU: "10k"},
	}},
})

var full = os.Getenv("MUSTER_TEST_STRESS") == "1"

func TestMain(m *testing.M) {
	utilruntime.Must(v1alpha1.AddToScheme(cluster.Scheme))
	os.Exit(c.Run(m))
}

func sized[T any](quick, stress T) T {
	if full {
		return stress
	}
	return quick
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// namespace returns an enabled namespace, once the samples' policies are in force.
func namespace(t *testing.T) string {
	t.Helper()
	policies := payload.Policies(20)
	for _, policy := range policies {
		if err := client.IgnoreAlreadyExists(c.Client.Create(t.Context(), policy)); err != nil {
			t.Fatal(err)
		}
	}
	awaitInForce(t, policies[len(policies)-1])
	return c.Namespace(t)
}

func awaitInForce(t *testing.T, policy *v1alpha1.WorkloadPolicy) {
	t.Helper()
	cluster.WaitFor(t, policy.Name+" is in force", func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy); err != nil {
			return err
		}
		if !meta.IsStatusConditionTrue(policy.Status.Conditions, "Ready") {
			return fmt.Errorf("its conditions are %v", policy.Status.Conditions)
		}
		return nil
	})
}

// recorder records the reviews of a new namespace.
func recorder(t *testing.T) (r *review.Recorder, ns string) {
	t.Helper()
	ns = namespace(t)
	r = must(review.Record(t.Context(), c.Client, ns))(t)
	t.Cleanup(func() {
		if err := r.Stop(context.WithoutCancel(t.Context())); err != nil {
			t.Error(err)
		}
	})
	return r, ns
}

func muster(t *testing.T) *review.Endpoint {
	t.Helper()
	endpoint := must(review.Muster(t.Context(), c))(t)
	t.Cleanup(endpoint.Close)
	return endpoint
}

func process() usage.Process { return usage.Process(c.Muster.PID()) }

func metric(t *testing.T, name string) float64 {
	t.Helper()
	return must(usage.Metric(t.Context(), http.DefaultClient, "http://"+c.Muster.MetricsAddress.String()+"/metrics", name))(t)
}

// guard fails the test if Muster ends during it or, at full size, passes the chart's memory limit.
func guard(t *testing.T) {
	t.Helper()
	if full {
		if err := process().ResetPeak(); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() {
		select {
		case <-c.Muster.Exited():
			t.Fatal("Muster has ended")
		default:
		}
		if !full {
			return
		}
		peak, limit := must(process().Memory())(t).Peak, memoryLimit(t)
		t.Logf("peak resident memory: %.0f MiB, under a limit of %.0f", peak, limit)
		if peak >= limit {
			t.Error("a kubelet would have killed Muster")
		}
	})
}

// memoryLimit is in MiB.
func memoryLimit(t *testing.T) float64 {
	t.Helper()
	for _, object := range must(cluster.ReadManifests(filepath.Join("..", "..", "deploy", "manifests")))(t) {
		var deployment appsv1.Deployment
		if object.GetKind() == "Deployment" && runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment) == nil {
			return deployment.Spec.Template.Spec.Containers[0].Resources.Limits.Memory().AsApproximateFloat64() / usage.MiB
		}
	}
	t.Fatal("deploy/manifests has no Deployment")
	return 0
}

// A question is a review, with the answer that Muster gives when it has nothing else to do.
type question struct {
	path string
	body []byte
	want *admissionv1.AdmissionResponse
}

func newQuestion(t *testing.T, endpoint *review.Endpoint, path string, body []byte, allowed bool) question {
	t.Helper()
	want := must(endpoint.Ask(t.Context(), path, body))(t)
	if want.Allowed != allowed {
		t.Fatalf("%s alone: allowed is %t, want %t: %.500s", path, want.Allowed, allowed, want.Result.String())
	}
	return question{path: path, body: body, want: want}
}

// ask returns an error for any answer but the one that was given alone.
func (q question) ask(ctx context.Context, endpoint *review.Endpoint) error {
	got, err := endpoint.Ask(ctx, q.path, q.body)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(q.want, got) {
		return fmt.Errorf("%s gave another answer (-alone +now):\n%.2000s", q.path, cmp.Diff(q.want, got))
	}
	return nil
}

// ordinaryQuestions are those of a good JobSet, of ten broken ones, and of pods of different ranks.
func ordinaryQuestions(t *testing.T, endpoint *review.Endpoint, r *review.Recorder, ns string) []question {
	t.Helper()
	good := payload.JobSet("good", payload.Typical)
	good.Namespace = ns
	pair := must(r.Create(t.Context(), good))(t)
	questions := []question{
		newQuestion(t, endpoint, review.MutateWorkloads, pair.Mutating, true),
		newQuestion(t, endpoint, review.ValidateWorkloads, pair.Validating, true),
	}
	for _, broken := range payload.Broken() {
		broken.Namespace = ns
		pair := must(r.Create(t.Context(), broken, client.DryRunAll))(t)
		questions = append(questions, newQuestion(t, endpoint, review.ValidateWorkloads, pair.Validating, false))
	}
	for rank := range payload.Typical.Pods {
		key := review.Key{Stage: review.Last, Operation: admissionv1.Create, Kind: "Pod", Name: fmt.Sprintf("good-role0-0-%d-", rank)}
		questions = append(questions, newQuestion(t, endpoint, review.MutatePods, must(r.Await(t.Context(), key))(t), true))
	}
	return questions
}
