package diagnosis

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
)

// The Events that Muster's server writes from a diagnosis. They are no evidence for the next one.
const (
	EventSource    = "muster"
	EventStuck     = "Stuck"
	EventUnstuck   = "Unstuck"
	EventSuspended = "Suspended"
)

// IsVerdict says whether an event is one of those.
func IsVerdict(event *corev1.Event) bool {
	return event.ReportingController == EventSource && slices.Contains([]string{EventStuck, EventUnstuck, EventSuspended}, event.Reason)
}

// orderlyWaits are the causes of a workload that only waits its turn.
var orderlyWaits = []string{"queue-waiting", "queue-check", "start-order"}

// Stuck returns the cause by which the workload is stuck, or nil if it is not.
func (r *Report) Stuck() *Cause {
	waits := r.State == StatePending || r.State == StateStarting
	return first(r.Causes, func(c *Cause) bool {
		return c.ID == leftRunning || c.ID == sidecarRunning || waits && !c.Orderly && !slices.Contains(orderlyWaits, c.ID)
	})
}

// StateBySpec returns the state of a workload whose pods have not been read. It is unknown where they decide.
func StateBySpec(w *workload.Workload) State {
	if w.Source != nil && w.Made == nil {
		w = w.Resolve() // A bare workload would seem to ask for no pods.
	}
	return newSubject(&Snapshot{Workload: w}).state
}

// podsOf returns the pods that a cause names.
func (s *subject) podsOf(cause *Cause) []*pod {
	named := make(map[string]bool, len(cause.Pods))
	for _, name := range cause.Pods {
		named[name] = true
	}
	return filter(s.history, func(p *pod) bool { return named[p.Name] })
}

// SuspensionRecord returns the value of [api.AnnotationSuspended].
func SuspensionRecord(at time.Time, why string) string {
	return at.UTC().Format(time.RFC3339) + " " + why
}

// lastSuspension reads that record. The time is zero without one.
func (s *subject) lastSuspension() (at time.Time, why string) {
	stamp, why, _ := strings.Cut(s.w.Meta.Annotations[api.AnnotationSuspended], " ")
	at, _ = time.Parse(time.RFC3339, stamp)
	if at.Before(s.w.Meta.CreationTimestamp.Time) || at.After(s.Now.Add(time.Minute)) {
		return time.Time{}, "" // It was copied from another object, or made up.
	}
	return at, why
}

// inKueue says that Kueue decides when the workload is suspended. It marks the templates even of one that names no queue.
func (s *subject) inKueue() bool {
	marks := []map[string]string{s.w.Meta.Labels, s.w.Meta.Annotations}
	for _, role := range s.w.Roles {
		marks = append(marks, role.Template.Labels, role.Template.Annotations)
	}
	for _, p := range s.pods {
		marks = append(marks, p.Labels, p.Annotations)
	}
	for _, entries := range marks {
		for key := range entries {
			if strings.HasPrefix(key, kueue.Prefix) {
				return true
			}
		}
	}
	return s.w.Status.ManagedBy == kueue.MultiCluster
}
