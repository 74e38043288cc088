package differential

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/generator"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMusterRefusesExactlyTheVolcanoJobsThatCannotRun(t *testing.T) {
	cluster.FullOnly(t)
	const firstNamespace = 80_000 // Past those of the other kinds.
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}}
	if err := c.Client.Create(t.Context(), node); client.IgnoreAlreadyExists(err) != nil {
		t.Fatal(err)
	}
	c.Install(t, *cluster.Volcano.Component)
	trials := generate(generator.WorkloadsOf(*seed, sample.VolcanoJob), *workloads)
	runBatches(t, trials, firstNamespace)
	t.Logf("%d workloads with seed %d:\n%s", len(trials), *seed, table(trials))
}

// enqueue stands in for a queue with room for all. Volcano makes no pod before its PodGroup has left the queue.
func (b batch) enqueue(ctx context.Context) error {
	var groups unstructured.UnstructuredList
	groups.SetGroupVersionKind(cluster.Volcano.PodGroup)
	for _, t := range b.trials {
		if t.Manifest.Kind != sample.VolcanoJob.Kind {
			return nil
		}
	}
	err := c.Client.List(ctx, &groups, client.InNamespace(b.namespace))
	for i := 0; err == nil && i < len(groups.Items); i++ {
		if phase, _, _ := unstructured.NestedString(groups.Items[i].Object, "status", "phase"); phase == "" || phase == "Pending" {
			err = client.IgnoreNotFound(c.Client.Patch(ctx, &groups.Items[i], client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Inqueue"}}`))))
		}
	}
	return err
}
