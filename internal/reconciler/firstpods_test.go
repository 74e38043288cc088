package reconciler

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
)

func release(p *corev1.Pod) { p.Spec.SchedulingGates = nil }

func (w *world) expectHeld(want int) {
	w.t.Helper()
	w.settle()
	held := slices.DeleteFunc(w.listPods(), func(p corev1.Pod) bool {
		return !slices.Contains(p.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: api.GateDomain})
	})
	expectEqual(w.t, "held pods", want, len(held))
}

func TestPodsAreHeldUntilTheFirstHasHadItsTurn(t *testing.T) {
	for name, turn := range map[string]func(*corev1.Pod){"bound": bind, "refused": refuse} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, gang.None)
			pods := w.run(job(sameRack, jobSpec(3, 3)))
			expectEqual(t, "steered", []string{"gang false, 1 of 1, started false"}, w.steered())
			w.expectHeld(3)
			w.change(release, pods[0])
			w.expectHeld(2)
			w.change(turn, pods[0])
			w.expectHeld(0)
		})
	}
}

func TestNoPodIsHeldForLong(t *testing.T) {
	w := newWorld(t, gang.None)
	w.run(job(sameRack, jobSpec(3, 3)))
	w.expectHeld(3)
	w.time.SetTime(w.time.Now().Add(longestHold))
	if err := w.pass(); err != nil {
		t.Fatal(err)
	}
	w.expectHeld(0)
}

func TestWhoIsHeld(t *testing.T) {
	for name, test := range map[string]struct {
		backend, manifest string
		want              int
	}{
		"a group of one":     {gang.None, job(sameRack, jobSpec(1, 1)), 0},
		"no topology":        {gang.None, job("", jobSpec(3, 3)), 0},
		"a gang":             {"volcano", pyTorchJob(sameRack, 2, ""), 0},
		"the leader of that": {"volcano", pyTorchJob(sameRack+", "+leaderReady, 2, ""), 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, test.backend)
			w.run(test.manifest)
			w.expectHeld(test.want)
		})
	}
}
