package diagnosis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// since returns when the workload got stuck by a cause or, for nil, when it came into its state. The objects
// alone tell, so all who ask get the same answer, whenever they started to look.
func (s *subject) since(cause *Cause) time.Time {
	start := s.start()
	switch {
	case s.Workload.Meta.DeletionTimestamp != nil:
		return s.Workload.Meta.DeletionTimestamp.Time
	case s.w.Status.Finished() || s.state == StateFailed || s.w.Status.Suspended:
		return latest(start, s.lastTransition())
	case s.awaitsRun():
		if refusals := filter(s.warnings(s.w.Meta.UID), isRefusal); len(refusals) > 0 {
			return latest(start, refusals[len(refusals)-1].CreationTimestamp.Time)
		}
		return start
	case s.state == StateRunning && cause == nil:
		return latest(start, s.lastReadinessChange())
	}
	return latest(start, s.oldestWait(cause))
}

// oldestWait goes by the pods that the cause names. If it names none, all that wait count, and so do the missing.
func (s *subject) oldestWait(cause *Cause) time.Time {
	var waits []time.Time
	pods := s.podsOf(cmp.Or(cause, &Cause{}))
	if len(pods) == 0 {
		pods = s.in(PodGated, PodUnscheduled, PodStarting, PodStuck)
		if len(s.short()) > 0 {
			waits = append(waits, s.shortSince())
		}
	}
	for _, p := range pods {
		waits = append(waits, p.waitsSince())
	}
	if len(waits) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(waits, time.Time.Compare)
}

// start returns when the workload was last free to start.
func (s *subject) start() time.Time {
	suspended, _ := s.lastSuspension()
	start := latest(s.w.Meta.CreationTimestamp.Time, s.resumed(), suspended)
	for _, a := range s.Admissions.Items {
		if admitted := meta.FindStatusCondition(a.Status.Conditions, "Admitted"); admitted != nil {
			start = latest(start, admitted.LastTransitionTime.Time)
		}
	}
	return start
}

// resumed is zero for a workload that was never suspended, and for a kind that does not tell.
func (s *subject) resumed() time.Time {
	switch c := first(s.w.Status.Conditions, func(c *metav1.Condition) bool { return strings.HasSuffix(c.Type, "Suspended") }); {
	case c == nil || s.w.Status.Suspended:
		return time.Time{}
	case c.Status == metav1.ConditionTrue: // The controller has yet to notice.
		return latest(c.LastTransitionTime.Time, lastWrite(s.w.Meta, false))
	default:
		return c.LastTransitionTime.Time
	}
}

func (s *subject) lastTransition() (last time.Time) {
	for _, c := range s.w.Status.Conditions {
		last = latest(last, c.LastTransitionTime.Time)
	}
	return last
}

func (s *subject) lastReadinessChange() (last time.Time) {
	for _, p := range s.history {
		last = latest(last, p.condition(corev1.PodReady).LastTransitionTime.Time)
	}
	return last
}

// shortSince returns the last time at which the missing pods could have come due. A pod that is gone leaves no
// time behind, but a controller that counts its pods writes its status then, and never idly.
func (s *subject) shortSince() time.Time {
	since := latest(s.lastProgress().Time, s.lastReadinessChange())
	if s.w.Meta.Generation > 1 {
		since = latest(since, lastWrite(s.w.Meta, false))
	}
	for _, set := range s.short() {
		if maker := cmp.Or(set.job, s.w); maker.Status.Progress != nil {
			since = latest(since, maker.Meta.CreationTimestamp.Time, lastWrite(maker.Meta, true))
		}
	}
	return since
}

// lastWrite returns when an object's status last changed, or else the rest of it.
func lastWrite(object *metav1.ObjectMeta, ofStatus bool) (last time.Time) {
	for _, entry := range object.ManagedFields {
		if entry.Time != nil && (entry.Subresource == "status") == ofStatus {
			last = latest(last, entry.Time.Time)
		}
	}
	return last
}

// placed returns when the pod got its node or, without one, when it was first refused.
func (p *pod) placed() time.Time {
	return latest(p.CreationTimestamp.Time, p.condition(corev1.PodScheduled).LastTransitionTime.Time)
}

// neverReady relies on the kubelet, which reports a pod as not ready when it takes it on, and dates only changes.
func (p *pod) neverReady() bool {
	ready := p.condition(corev1.PodReady)
	takenOn := latest(p.placed(), ptr.Deref(p.Status.StartTime, metav1.Time{}).Time)
	return ready.Status != corev1.ConditionTrue && !ready.LastTransitionTime.After(takenOn.Add(time.Second))
}

func (p *pod) waitsSince() time.Time {
	f := p.failure()
	switch {
	case p.state == PodTerminating:
		return p.DeletionTimestamp.Time
	case !p.live():
		return p.endTime(f)
	case !p.workEnded().IsZero():
		return p.workEnded()
	case p.neverReady():
		return p.placed()
	case f != nil && f.restarts() > 0:
		return latest(p.placed(), f.loopStart())
	}
	return latest(p.placed(), p.condition(corev1.PodReady).LastTransitionTime.Time)
}

// loopStart estimates when a container began to fail. Without a probe it is ready each time that it starts, and only
// its last run is kept. So this counts back through the kubelet's delays, which start over after a long run.
func (f *failure) loopStart() time.Time {
	const firstDelay, longestDelay, longRun, mostCounted = 10 * time.Second, 5 * time.Minute, 10 * time.Minute, 100_000
	end := cmp.Or(f.container.State.Terminated, f.container.LastTerminationState.Terminated)
	var run time.Duration
	if end.StartedAt.Unix() > 0 { // A container that never ran has no start, or one in 1970.
		run = max(end.FinishedAt.Sub(end.StartedAt.Time), 0)
	}
	if run >= longRun {
		return f.at
	}
	start, delay := f.at, firstDelay
	for range min(f.restarts()-1, mostCounted) {
		start, delay = start.Add(-delay-run), min(2*delay, longestDelay)
	}
	return start
}

func latest(times ...time.Time) time.Time {
	return slices.MaxFunc(times, time.Time.Compare)
}
