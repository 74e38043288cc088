package differential

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/generator"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestMusterRefusesExactlyTheRayWorkloadsThatCannotRun(t *testing.T) {
	cluster.FullOnly(t)
	const firstNamespace = 60_000 // Apart from those of the other kinds.
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}}
	if err := c.Client.Create(t.Context(), node); client.IgnoreAlreadyExists(err) != nil {
		t.Fatal(err)
	}
	c.Install(t, cluster.KubeRay)
	t.Cleanup(func() { c.StopComponent(t, cluster.KubeRay) }) // It polls every job that runs.
	trials := generate(generator.WorkloadsOf(*seed, sample.RayCluster, sample.RayJob, sample.RayCluster, sample.RayJob, sample.RayService), *workloads)
	runBatches(t, trials, firstNamespace)
	t.Logf("%d workloads with seed %d:\n%s", len(trials), *seed, table(trials))
}
