package diagnosis

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/words"
)

// findSilentController finds a workload, or a child Job, on which nothing has left a trace.
func findSilentController(s *subject) []Cause {
	if s.state == StateQueued || len(s.short()) == 0 || len(s.history) > 0 || len(s.warnings(s.family.UnsortedList()...)) > 0 {
		return nil
	}
	if !s.w.Status.Observed && len(s.family) == 1 && s.overdue(s.w.Meta.CreationTimestamp) {
		return []Cause{silentController(s, s.w.Kind.DisplayName(), s.w.Status.ManagedBy)}
	}
	for _, set := range s.short() {
		if set.job != nil && !set.job.Status.Observed && s.overdue(set.job.Meta.CreationTimestamp) {
			return []Cause{silentController(s, set.job.Kind.DisplayName(), "")}
		}
	}
	return nil
}

func silentController(s *subject, kind, managedBy string) Cause {
	cause := Cause{
		ID: "no-controller", Summary: "No controller has acted on the " + kind,
		Evidence: []string{"It has no status and no pods."},
		Remedy:   fmt.Sprintf("Check that the %s controller runs, watches the namespace %s, and is not just busy.", kind, s.w.Meta.Namespace),
	}
	if managedBy != "" {
		cause.Evidence = append(cause.Evidence, fmt.Sprintf("Its managedBy field hands it to %q.", managedBy))
		cause.Remedy = "Check that this controller runs, or create the " + kind + " again without managedBy."
	}
	return cause
}

// findNothing owns up where a workload has waited for a while, and no other finder knows why.
func findNothing(s *subject) []Cause {
	if s.state != StateUnknown && (s.state != StatePending || s.awaitsRun() || !s.overdue(s.lastProgress())) {
		return nil
	}
	cause := Cause{
		ID: "unknown", Summary: "Cannot tell what it is waiting for",
		Remedy: "Read its controller's log, and: " + s.kubectl(fmt.Sprintf("describe %s %s", s.w.Kind.GroupVersionResource().GroupResource(), s.w.Meta.Name)),
	}
	if s.state == StateUnknown {
		cause.Summary, cause.Remedy = "Cannot tell whether it runs", "Ask for the right to list what the note below names."
	}
	if missing := missingPods(s.short()); missing > 0 {
		cause.Evidence = []string{"Its controller has yet to create " + words.Count(missing, "pod") + "."}
	}
	if warnings := s.warnings(s.family.UnsortedList()...); len(warnings) > 0 {
		cause.Evidence = append(cause.Evidence, quoteEvent(warnings[0])...)
	}
	for _, c := range s.w.Status.Conditions {
		if c.Status == metav1.ConditionTrue {
			cause.Evidence = append(cause.Evidence, quote("Condition "+c.Type, c.Message)...)
		}
	}
	return []Cause{cause}
}

// lastProgress returns when the workload was created, changed a condition or got a pod.
func (s *subject) lastProgress() metav1.Time {
	times := []metav1.Time{s.w.Meta.CreationTimestamp}
	for _, c := range s.w.Status.Conditions {
		times = append(times, c.LastTransitionTime)
	}
	for _, p := range s.history {
		times = append(times, p.CreationTimestamp, p.condition(corev1.PodScheduled).LastTransitionTime)
	}
	return slices.MaxFunc(times, func(a, b metav1.Time) int { return a.Compare(b.Time) })
}
