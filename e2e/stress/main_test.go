package stress

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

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
	"github.com/muster-dev/muster/internal/testing/build"
)

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet, cluster.LWS, cluster.Trainer.CRDsOnly()},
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

// expressions is a policy that has every container of every review go through CEL.
const expressions = `validations: [{name: image, forEach: container, expression: "!container.image.endsWith(':forbidden')"}]`

// namespace returns an enabled namespace, once the samples' policies are in force.
func namespace(t *testing.T) string {
	t.Helper()
	policies := append(payload.Policies(20), build.Policy("expressions", expressions))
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
