package gang_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
)

const (
	noGang      = `muster.dev/gang: "false"`
	leaderReady = "muster.dev/start: leader-ready"
)

func withoutGang(manifest string) string {
	return annotated(strings.Replace(manifest, gangAsked, "", 1), noGang)
}

func TestFirstPodChoosesADomainThatHoldsItsGroup(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	for name, manifest := range map[string]string{
		"no gang":                  withoutGang(job(3, 3)),
		"gated workers":            annotated(pyTorchJob(""), leaderReady),
		"workers that come later":  leaderWorkerSet("", 3, "startupPolicy: LeaderReady"),
		"the same, without a gang": withoutGang(leaderWorkerSet("", 3, "startupPolicy: LeaderReady")),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &site{standard, t, standard.Namespace(t)}
			s.addSlots(lure, 2)
			s.addSlots("whole", 3)
			s.submitLured("a", annotated(manifest, sameRack))
			must(t, expect("racks", s.waitForRacks("a", 3), "whole"))
		})
	}
}

func TestFirstPodIsNotKeptFromAnAutoscaler(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.submit("a", annotated(withoutGang(job(2, 2)), sameRack))
	s.waitForRefusals("a", 2)
	s.addSlots("new", 2)
	must(t, expect("racks", s.waitForRacks("a", 2), "new"))
}

func TestUrgentGangPreemptsBesideAFreeDomainThatIsTooSmall(t *testing.T) {
	cluster.FullOnly(t)
	standard.ParallelWithPreemption(t)
	for name, test := range map[string]struct {
		topology  string
		elsewhere bool
	}{
		"a rival of another namespace": {exclusiveRack, true},
		"a shared domain":              {sameRack, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, manifest := &site{standard, t, standard.Namespace(t)}, annotated(job(2, 2), test.topology)
			rival := s
			if test.elsewhere {
				rival = &site{standard, t, standard.Namespace(t)}
			}
			s.addSlots("whole", 2)
			s.MakeRoomInQueue(t, map[corev1.ResourceName]string{s.slot(): "9"})
			rival.submit("a", s.fill("a", manifest))
			rival.waitForRacks("a", 2)
			s.addSlots(lure, 1)
			s.submitLured("urgent", manifest, "priorityClassName: "+s.urgentClass())
			must(t, expect("racks", s.waitForRacks("urgent", 2), "whole"))
		})
	}
}
