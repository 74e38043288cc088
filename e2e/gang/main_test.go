// Package gang_test runs gangs on the real scheduler of the chosen back end, under each kind's real controller.
package gang_test

import (
	"context"
	"flag"
	"os"
	"sync"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

var (
	backend = cluster.ChosenBackend()
	// With this plugin, a namespace's annotation keeps its pods to some nodes.
	apiServerFlags = []string{"--enable-admission-plugins=PodNodeSelector"}
	// Emptying each test's namespace would cost the API server more than the test does.
	controllers = cluster.Controllers.WithFlags("--concurrent-namespace-syncs=0")

	standard = cluster.New(cluster.Options{
		Components:     []cluster.Component{controllers, cluster.Scheduler, cluster.JobSet, cluster.LWS, cluster.MPIOperator, cluster.TrainingOperator},
		Backend:        backend,
		APIServerFlags: apiServerFlags,
	})
	// second has what cannot share a cluster with the rest: the other MPIJob, and Kueue, whose webhooks
	// would see every test's pods. It starts when a test first needs it.
	second = cluster.New(cluster.Options{
		Components:     append([]cluster.Component{controllers, cluster.Scheduler, cluster.JobSet, cluster.MPIJobV1, cluster.Kueue}, forExamples()...),
		Backend:        backend,
		APIServerFlags: apiServerFlags,
	})
	startSecond = sync.OnceValue(func() error { return second.Start(context.Background()) })
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "12") // The tests mostly wait. The command line still overrides this.
	code := standard.Run(m)
	second.Stop()
	os.Exit(code)
}

// forExamples returns the operators that only the full tests need.
func forExamples() []cluster.Component {
	if !cluster.Full() {
		return nil
	}
	return []cluster.Component{cluster.KubeRay, cluster.Trainer}
}

func secondCluster(t testing.TB) *cluster.Cluster {
	t.Helper()
	must(t, startSecond())
	return second
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
