package gang_test

import (
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// This is what CI has time for. "make test-backends" runs every test on native gangs.
func TestTwoNativeGangsTakeTurns(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	standard.SkipBefore(t, "1.36", "Kubernetes has no PodGroup")
	c := cluster.New(cluster.Options{Components: []cluster.Component{controllers, cluster.Scheduler}, Backend: cluster.Native})
	must(t, c.Start(t.Context()))
	t.Cleanup(c.Stop)
	takeTurns(t, c, kind{manifest: job(3, 3)})
}
