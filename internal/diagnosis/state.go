package diagnosis

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/muster-dev/muster/internal/words"
)

func (s *subject) decideState() State {
	status := s.w.Status
	switch {
	case status.Succeeded:
		return StateSucceeded
	case status.Failed || status.Failing:
		return StateFailed
	case s.queued():
		return StateQueued
	case s.w.Guest && len(s.w.Roles) == 0:
		return s.guestState()
	case status.Suspended || s.w.PeakPods().Sign() == 0:
		return StateSuspended
	case s.awaitsRun() && s.Children.Read:
		return StatePending
	case s.awaitsRun() || !s.Pods.Read:
		return StateUnknown
	case len(s.short()) > 0 || len(s.in(PodGated, PodUnscheduled)) > 0 || len(s.pods) == 0:
		return StatePending
	case len(s.in(PodStarting, PodStuck)) > 0:
		return StateStarting
	}
	return StateRunning
}

// guestState is for a workload without pods of its own, of which only its controller can tell.
func (s *subject) guestState() State {
	if meta.IsStatusConditionTrue(s.w.Status.Conditions, "Running") {
		return StateRunning
	}
	return StatePending
}

// queued says that a queue holds the workload back, and none of it has a node.
func (s *subject) queued() bool {
	return len(s.in(PodStarting, PodStuck, PodRunning)) == 0 && (s.waitsInKueue() || slices.ContainsFunc(s.gangs(), s.waitsItsTurn))
}

// summary ends the sentence "the workload is pending: ...".
func (s *subject) summary() string {
	counts := s.counts()
	var total int64
	for _, count := range counts {
		total += count
	}
	switch {
	case s.awaitsRun() && s.Children.Read:
		return "it has no run now"
	case s.awaitsRun():
		return "its runs could not be read"
	case !s.Pods.Read:
		return "its pods could not be read"
	case total == 0:
		return "it asks for no pods"
	case s.w.Status.Finished() && len(s.pods) == 0:
		return "its pods are gone"
	case s.state == StateSucceeded:
		return fmt.Sprintf("%d of %s succeeded", counts[PodSucceeded], words.Count(total, "pod"))
	case s.state == StateFailed && counts[PodFailed] == 0:
		return "its controller ended it"
	case s.state == StateFailed:
		return fmt.Sprintf("%d of %s failed", counts[PodFailed], words.Count(total, "pod"))
	}
	return fmt.Sprintf("%d of %s ready", counts[PodRunning], words.Count(total, "pod"))
}
