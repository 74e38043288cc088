package goodjobs

import (
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// offAndOn plays a case in two namespaces at once, as the subtests "off" and "on". A step that fails
// ends its side. If both sides reach the end, they must have observed the same.
func offAndOn(t *testing.T, c *cluster.Cluster, play func(*site)) {
	t.Helper()
	off, on := &site{Cluster: c}, &site{Cluster: c, muster: true}
	var controlRan, musterRan bool
	var sides sync.WaitGroup
	sides.Go(func() { controlRan = t.Run("off", func(t *testing.T) { play(off.open(t)) }) })
	sides.Go(func() { musterRan = t.Run("on", func(t *testing.T) { play(on.open(t)) }) })
	sides.Wait()
	switch {
	case !controlRan:
		t.Error("the case does not run with Muster off, so it shows nothing")
	case !musterRan:
		t.Error("the case runs with Muster off, and not with it on")
	case len(off.outcome) == 0:
		t.Error("the case observes nothing")
	default:
		if diff := cmp.Diff(off.outcome, on.outcome); diff != "" {
			t.Errorf("the outcomes differ (-off +on):\n%s", diff)
		}
	}
}

// observe adds a line to the side's outcome.
func (s *site) observe(format string, args ...any) {
	s.outcome = append(s.outcome, fmt.Sprintf(format, args...))
}

// eachKind plays a case for each of the kinds, which go by the names of [build.Kinds].
func eachKind(t *testing.T, kinds []string, play func(*site, build.Builder)) {
	t.Helper()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			cluster.OneBackendIsEnoughFor(t, kind)
			t.Parallel()
			offAndOn(t, clusterFor(t, kind), func(s *site) { play(s, build.New(kind)) })
		})
	}
}

// eachWorkload plays a case for each of the workloads, on the standard cluster.
func eachWorkload(t *testing.T, workloads map[string]build.Builder, play func(*site, build.Builder)) {
	t.Helper()
	for name, b := range workloads {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			offAndOn(t, standard, func(s *site) { play(s, b) })
		})
	}
}

func clusterFor(t *testing.T, kind string) *cluster.Cluster {
	t.Helper()
	if kind == "MPIJobV1" {
		return withMPIJobV1.get(t)
	}
	return standard
}
