package differential

import (
	"context"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/generator"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMusterRefusesExactlyTheTrainJobsThatCannotRun(t *testing.T) {
	cluster.FullOnly(t)
	const firstNamespace = 70_000 // Past those of the other kinds.
	c.Install(t, cluster.Trainer)
	all, first := generate(generator.WorkloadsOf(*seed, sample.TrainJob), *workloads), firstNamespace
	var trials []*trial
	for chunk := range slices.Chunk(all, batchSize) {
		kept := createRuntimes(t, generator.Namespace(first), chunk)
		runBatches(t, kept, first)
		trials, first = append(trials, kept...), first+batchSize
	}
	t.Logf("%d workloads with seed %d, less %d whose runtime the cluster refuses:\n%s", len(all), *seed, len(all)-len(trials), table(trials))
}

// createRuntimes returns the trials whose runtime the cluster takes, once Trainer's webhook has seen them all.
func createRuntimes(t *testing.T, namespace string, trials []*trial) (kept []*trial) {
	t.Helper()
	if err := c.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}); err != nil {
		t.Fatal(err)
	}
	for _, trial := range trials {
		runtime := &unstructured.Unstructured{}
		if err := runtime.UnmarshalJSON(trial.Runtime.With("metadata.namespace", namespace).JSON()); err != nil {
			t.Fatal(err)
		}
		if err := c.Client.Create(t.Context(), runtime); isOverload(err) {
			t.Fatal(err)
		} else if err == nil {
			trial.given, kept = []*unstructured.Unstructured{runtime}, append(kept, trial)
		}
	}
	c.Create(t, namespace, string(sample.TrainingRuntime.JSON())).Must(t)
	cluster.WaitFor(t, "Trainer knows the last runtime", func(context.Context) error {
		return c.Create(t, namespace, string(sample.TrainJob.JSON()), cluster.DryRun).Err
	})
	return kept
}
