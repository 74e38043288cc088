package diagnosis

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// schedulerMessage returns why the scheduler last refused the pod, if it says so on the pod.
func (p *pod) schedulerMessage() string {
	if c := p.condition(corev1.PodScheduled); c.Status == corev1.ConditionFalse && c.Reason != corev1.PodReasonSchedulingGated {
		return cmp.Or(c.Message, c.Reason)
	}
	return ""
}

// schedulerMessage returns why the scheduler last refused the pod.
func (s *subject) schedulerMessage(p *pod) string {
	message := p.schedulerMessage()
	if event := s.latestEvent(p.UID, "FailedScheduling"); message == "" && event != nil {
		message = event.Message
	}
	return trimMessage(message)
}

// trimMessage drops what the scheduler adds about its attempts to make room.
func trimMessage(message string) string {
	message, _, _ = strings.Cut(message, " preemption: ")
	message, _, _ = strings.Cut(message, " no new claims to deallocate")
	return strings.TrimRight(quantityDump.ReplaceAllString(message, ""), ", ")
}

// quantityDump matches the Go structs that one scheduler prints for the resources that a gang lacks.
var quantityDump = regexp.MustCompile(`\bmap\[|:\{\{.*?SI\}\]?`)

// findSilentScheduler finds a scheduler that has touched none of the pods that name it. One that has
// touched some is only busy.
func findSilentScheduler(s *subject) []Cause {
	alive, excused := sets.New[string](), sets.New[*pod]()
	for _, p := range s.pods {
		if p.live() && (p.Spec.NodeName != "" || p.Status.NominatedNodeName != "" || s.schedulerMessage(p) != "") {
			alive.Insert(p.Spec.SchedulerName)
		}
	}
	// Some schedulers pass over such gangs without a word.
	for _, g := range s.gangs() {
		if g.missing() || g.short() || g.queued() {
			excused.Insert(g.members...)
		}
	}
	return causeOfEach(s.in(PodUnscheduled), func(p *pod) *Cause {
		if alive.Has(p.Spec.SchedulerName) || excused.Has(p) || !s.overdue(p.CreationTimestamp) || s.awaitsVolume(p) {
			return nil
		}
		return &Cause{
			ID: "no-scheduler", Summary: fmt.Sprintf("The scheduler %q has not looked at the pods", p.Spec.SchedulerName),
			Evidence: []string{"No pod has been placed or refused."},
			Remedy:   "Check that a scheduler of that name runs, or correct schedulerName.",
		}
	})
}
