package diagnosis

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// Outlook is what must be known before a stuck workload is suspended.
type Outlook struct {
	// Lasting is the first cause that waiting will not mend, if there is one, and Since is when it began.
	Lasting *Cause
	Since   time.Time
	// Shortage is set where the only hope is that other workloads give accelerators back.
	Shortage *Shortage
	// Ran says that the workload shows signs of having run, and NeverRan that it certainly has not. With neither, only
	// someone who has watched it from its start can tell.
	Ran, NeverRan bool
	// InKueue says that Kueue would resume it.
	InKueue bool
}

// Foresee takes a snapshot, and the report on it.
func Foresee(snapshot *Snapshot, report *Report) Outlook {
	s := newSubject(snapshot)
	o := Outlook{Ran: s.ran(), InKueue: s.inKueue(), Lasting: first(report.Causes, s.lasts)}
	o.NeverRan = !o.Ran && s.neverRan()
	if o.Lasting != nil {
		o.Since = s.since(o.Lasting)
	} else {
		o.Shortage = s.shortage(report.Causes)
	}
	return o
}

// ran errs on the side of yes.
func (s *subject) ran() bool {
	if s.state != StatePending && s.state != StateStarting || s.hasEndedPods() {
		return true
	}
	started := filter(s.pods, func(p *pod) bool { return p.live() && !p.neverReady() })
	if len(s.short()) == 0 && len(started) == len(filter(s.pods, (*pod).live)) {
		return true
	}
	return len(started) > 0 && s.worksInPart(int64(len(started)))
}

// hasEndedPods passes over a stage that has only prepared the work.
func (s *subject) hasEndedPods() bool {
	counted := func(w *workload.Workload) bool {
		p := w.Status.Progress
		return w.Status.Finished() || p != nil && p.Succeeded+p.Abandoned > 0
	}
	return counted(s.w) || len(s.podSets(func(set *podSet) bool { return set.job != nil && counted(set.job) && !s.prepares(set.role) })) > 0 ||
		slices.ContainsFunc(s.history, func(p *pod) bool {
			return !s.prepares(p.role) && (p.state == PodSucceeded || p.state == PodFailed || p.live() && !p.workEnded().IsZero())
		})
}

// prepares says that a role has no accelerators, and must complete before another starts.
func (s *subject) prepares(role *workload.Role) bool {
	return !podspec.UsesAccelerators(&role.Template.Spec) && slices.ContainsFunc(s.w.Groups, func(group *workload.Group) bool {
		return slices.Contains(group.After, workload.Dependency{Role: role.Name, Complete: true})
	})
}

// worksInPart says that so many pods get work done without the others.
func (s *subject) worksInPart(ready int64) bool {
	in, _ := intent.Parse(s.w)
	least := int64(in.MinAvailable)
	if elastic := s.w.ElasticRange(); elastic != nil {
		least = max(elastic.Min, 1)
	} else if least == 0 && s.w.Scheduling != nil {
		least = int64(ptr.Deref(s.w.Scheduling.MinAvailable, 0))
	}
	if least > 0 {
		return ready >= least
	}
	// To do without a gang is not to say that the pods of one computation can do without each other.
	if !ptr.Deref(in.Gang, true) {
		in.Gang = nil
	}
	return !gang.Wanted(s.w, in)
}

// neverRan looks for a pod that has never been ready, and is the first in its place. A later one would have been
// created after its peers were ready or, if all were replaced, long after the start.
func (s *subject) neverRan() bool {
	const firstPodsWithin = time.Minute
	live := filter(s.pods, (*pod).live)
	suspended, _ := s.lastSuspension()
	if resumed := s.resumed(); len(live) == 0 || suspended.IsZero() && resumed.Sub(s.w.Meta.CreationTimestamp.Time) > patience {
		return false // Nothing is left of the time before someone else suspended it.
	}
	oldest := slices.MinFunc(live, func(a, b *pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	if oldest.CreationTimestamp.Sub(s.start()) > firstPodsWithin {
		return false
	}
	var peersReady time.Time
	for _, p := range filter(live, func(p *pod) bool { return !p.neverReady() }) {
		peersReady = latest(peersReady, p.firstStart())
	}
	return slices.ContainsFunc(live, func(p *pod) bool {
		due := peersReady
		if p.role.Late {
			due = due.Add(patience)
		}
		return p.neverReady() && (peersReady.IsZero() || !p.CreationTimestamp.After(due))
	})
}

// firstStart returns a time no later than the one at which the pod first was ready.
func (p *pod) firstStart() time.Time {
	start := p.placed()
	for _, container := range p.Status.ContainerStatuses {
		if container.RestartCount == 0 && container.State.Running != nil {
			start = latest(start, container.State.Running.StartedAt.Time)
		}
	}
	return start
}

// together says that no pod will end, and make room, before all have run at once.
func (s *subject) together() bool {
	in, _ := intent.Parse(s.w)
	partial := in.MinAvailable > 0 || s.w.Scheduling != nil && s.w.Scheduling.MinAvailable != nil || s.w.ElasticRange() != nil
	return gang.Wanted(s.w, in) && !partial
}

// nodesAreFinal says that nothing shows a node to be on its way, or room to be made by preemption.
func (s *subject) nodesAreFinal() bool {
	const longestBoot = 30 * time.Minute
	booting := slices.ContainsFunc(s.Nodes.Items, func(node corev1.Node) bool {
		return s.Now.Sub(node.CreationTimestamp.Time) < longestBoot && isBooting(&node)
	})
	return s.Nodes.Read && s.Events.Read && !booting && !slices.ContainsFunc(s.in(PodUnscheduled), func(p *pod) bool {
		event := s.latestEvent(p.UID, "TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp", "Nominated")
		return p.Status.NominatedNodeName != "" || event != nil && (event.Reason == "TriggeredScaleUp" || event.Reason == "Nominated")
	})
}
