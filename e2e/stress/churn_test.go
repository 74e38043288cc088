package stress

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

const (
	churnLength = 20 * time.Minute
	// churnPeriod is the least time between the starts of two cycles.
	churnPeriod = 5 * time.Second
	churnPods   = 3
)

var (
	podGroups = metav1.TypeMeta{APIVersion: "scheduling.x-k8s.io/v1alpha1", Kind: "PodGroupList"}
	budgets   = metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudgetList"}
	services  = metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceList"}
	pods      = metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}
)

func TestChurnLeavesNothingBehind(t *testing.T) {
	ns := namespace(t)
	askForBudgets(t, ns)
	if full {
		c.Muster.Start(t) // Without the heap that the other tests grew.
	}
	guard(t)

	var history []vitals
	end := time.Now().Add(sized(0, churnLength))
	for cycle := 0; cycle == 0 || time.Now().Before(end); cycle++ {
		next := time.Now().Add(churnPeriod)
		churn(t, ns, cycle)
		if full {
			time.Sleep(time.Until(next))
			history = append(history, takeVitals(t))
		}
	}
	if full {
		assertFlat(t, history)
	}
}

func askForBudgets(t *testing.T, ns string) {
	t.Helper()
	policy := &v1alpha1.WorkloadPolicy{ObjectMeta: metav1.ObjectMeta{Name: ns}}
	policy.Spec.Gang.DisruptionBudget = new(true)
	if err := c.Client.Create(t.Context(), policy); err != nil {
		t.Fatal(err)
	}
	awaitInForce(t, policy)
}

// churn takes a workload of three kinds through its life. The names are new in each cycle, so that
// whatever Muster keeps by name would pile up.
func churn(t *testing.T, ns string, cycle int) {
	t.Helper()
	size := payload.Typical
	size.Pods = churnPods
	job, set, serving := payload.Job(fmt.Sprint("job-", cycle), size), payload.JobSet(fmt.Sprint("set-", cycle), size), payload.LeaderWorkerSet(fmt.Sprint("lws-", cycle), size)
	job.Annotations[api.AnnotationFramework] = api.FrameworkTorch
	each := func(do func(client.Object) error, workloads ...client.Object) {
		for _, workload := range workloads {
			workload.SetNamespace(ns)
			if err := do(workload); err != nil {
				t.Fatal(err)
			}
		}
	}
	suspend := func(suspended bool) func(client.Object) error {
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"suspend":%t}}`, suspended))
		return func(workload client.Object) error { return c.Client.Patch(t.Context(), workload, patch) }
	}

	each(func(workload client.Object) error { return c.Client.Create(t.Context(), workload) }, job, set, serving)
	c.WaitForReadyPods(t, ns, 3*churnPods)
	awaitCount(t, ns, 3, podGroups, budgets)

	each(suspend(true), job, set)
	awaitCount(t, ns, 1, podGroups, budgets)
	each(suspend(false), job, set)
	if cycle%2 == 0 { // The other cycles delete while pods are still being created.
		c.WaitForReadyPods(t, ns, 3*churnPods)
	}

	each(func(workload client.Object) error {
		return c.Client.Delete(t.Context(), workload, client.PropagationPolicy(metav1.DeletePropagationBackground))
	}, job, set, serving)
	awaitCount(t, ns, 0, pods, podGroups, budgets, services)
}

func awaitCount(t *testing.T, ns string, want int, kinds ...metav1.TypeMeta) {
	t.Helper()
	for _, kind := range kinds {
		cluster.WaitFor(t, fmt.Sprintf("the %s has %d items", kind.Kind, want), func(ctx context.Context) error {
			list := &metav1.PartialObjectMetadataList{TypeMeta: kind}
			if err := c.Client.List(ctx, list, client.InNamespace(ns)); err != nil || len(list.Items) == want {
				return err
			}
			var names []string
			for _, item := range list.Items {
				names = append(names, item.Name)
			}
			return fmt.Errorf("it has %v", names)
		})
	}
}

// vitals go by what they measure.
type vitals map[string]float64

func takeVitals(t *testing.T) vitals {
	t.Helper()
	return vitals{
		"goroutines":          metric(t, "go_goroutines"),
		"MiB resident":        must(process().Memory())(t).Resident,
		"MiB of GC heap goal": metric(t, "go_memstats_next_gc_bytes") / usage.MiB,
	}
}

// assertFlat compares the second quarter of the run with the last. In the first, caches still fill.
func assertFlat(t *testing.T, history []vitals) {
	t.Helper()
	const slack = 1.1
	quarter := len(history) / 4
	if quarter == 0 {
		t.Fatalf("only %d cycles ended in %v", len(history), churnLength)
	}
	for name := range history[0] {
		var medians []float64
		for part := range slices.Chunk(history[len(history)%4:], quarter) {
			var values []float64
			for _, v := range part {
				values = append(values, v[name])
			}
			slices.Sort(values)
			medians = append(medians, values[len(values)/2])
		}
		t.Logf("%s, by quarter of %d cycles: %.1f", name, len(history), medians)
		if medians[3] > medians[1]*slack {
			t.Errorf("%s grew from %.1f to %.1f", name, medians[1], medians[3])
		}
	}
}
