// Package diagnosis says why a workload is not running. It takes a snapshot of objects and returns a
// report, with no client and no clock. Each file whose name starts with "cause" finds one family of causes.
package diagnosis

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// patience is how long a controller or a scheduler may be silent before that silence is a cause.
const patience = 5 * time.Second

// finder looks for one family of causes.
type finder func(*subject) []Cause

// findersFor lists the families that can matter in a state. One that can bring about another comes before it.
func findersFor(state State) []finder {
	switch state {
	case StateRunning, StateSucceeded:
		return []finder{findDeletion, findRefusedRuns, findLeftovers, findSidecars}
	case StateFailed:
		return []finder{findDeletion, findRefusedRuns, findDeadline, findFailures, findRetryLimit, findLeftovers}
	case StateSuspended:
		return []finder{findDeletion, findSuspension, findLatentSpecErrors}
	}
	return []finder{
		findDeletion, findRefusedRuns, findQueueing,
		// Pods do not exist.
		findRejectedSpec, findRefusals, findSilentController, findStuckTermination,
		// Pods have a node, and do not start. A leader that is stuck here holds the others back.
		findMissingReferences, findImageFaults, findSetupFaults,
		// Pods have no node.
		findUnboundClaims, findUnschedulable, findSilentScheduler,
		// A pod that runs often fails only for want of the peers above.
		findFailures, findSidecars,
		// Pods wait for others.
		findSlowStarts, findGates, findIncompleteGangs, findRestarts, findStartOrder, findLatentSpecErrors,
	}
}

// Diagnose explains a snapshot. It does not change it.
func Diagnose(snapshot *Snapshot) *Report {
	s := newSubject(snapshot)
	causes := s.causes()
	s.markStuckPods()
	w := snapshot.Workload
	report := &Report{
		APIVersion: w.Kind.GroupVersion().String(), Kind: w.Kind.Kind, Namespace: w.Meta.Namespace, Name: w.Meta.Name,
		DisplayKind: w.Kind.DisplayName(), Created: w.Meta.CreationTimestamp, State: s.state, Summary: s.summary(),
		Causes: causes, Notes: s.notes(), Pods: s.counts(), Held: s.held(s.history),
	}
	report.Since = metav1.NewTime(s.since(report.Stuck()))
	if !snapshot.Brief {
		report.Groups = s.groups()
	}
	if snapshot.Run != nil {
		report.Run = snapshot.Run.Kind.DisplayName() + "/" + snapshot.Run.Meta.Name
	}
	return report
}

func (s *subject) causes() []Cause {
	causes := []Cause{}
	for _, find := range findersFor(s.state) {
		causes = append(causes, find(s)...)
	}
	if causes = s.withLikelyFaults(causes); len(causes) == 0 {
		causes = append(causes, findNothing(s)...)
	}
	s.offerOptOut(causes)
	return causes
}
