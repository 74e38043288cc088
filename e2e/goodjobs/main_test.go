package goodjobs

import (
	"context"
	"os"
	"sync"
	"testing"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
)

var (
	// Emptying each site's namespace would cost the API server more than its case does.
	controllers = cluster.Controllers.WithFlags("--concurrent-namespace-syncs=0")

	standard = newCluster(cluster.JobSet, cluster.LWS, cluster.MPIOperator, cluster.TrainingOperator)
	// withKueue is apart, so that the other cases run with none of Kueue's webhooks.
	withKueue = onDemand(cluster.JobSet, cluster.LWS, cluster.MPIOperator, cluster.TrainingOperator, cluster.Kueue)
	// withMPIJobV1 is apart, since the two MPIJob CRDs share a name.
	withMPIJobV1 = onDemand(cluster.MPIJobV1)
)

func TestMain(m *testing.M) {
	utilruntime.Must(v1alpha1.AddToScheme(cluster.Scheme))
	code := standard.Run(m)
	withKueue.cluster.Stop()
	withMPIJobV1.cluster.Stop()
	os.Exit(code)
}

// newCluster has the chosen gang back end, and one node with room for all that asks for no slot.
func newCluster(operators ...cluster.Component) *cluster.Cluster {
	return cluster.New(cluster.Options{
		Components: append([]cluster.Component{controllers, cluster.Scheduler}, operators...),
		Nodes:      []cluster.Node{{Name: "plain"}},
		Backend:    cluster.ChosenBackend(),
	})
}

// lazyCluster starts when a test first needs it.
type lazyCluster struct {
	cluster *cluster.Cluster
	start   func() error
}

func onDemand(operators ...cluster.Component) lazyCluster {
	c := newCluster(operators...)
	return lazyCluster{cluster: c, start: sync.OnceValue(func() error { return c.Start(context.Background()) })}
}

func (l lazyCluster) get(t *testing.T) *cluster.Cluster {
	t.Helper()
	must(t, l.start())
	return l.cluster
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
