package diagnosis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload/intent"
)

// gangState is a gang that has yet to be placed.
type gangState struct {
	backend gang.Backend
	name    string
	// members are the pods that the scheduler counts, or will once their gates are lifted.
	members   []*pod
	scheduler Scheduler
	// podGroup is nil if it does not exist, or could not be read.
	podGroup *PodGroup
	// overShare says that the queue has let the gang in, and gives it nothing.
	overShare bool
}

func (s *subject) gangs() (gangs []*gangState) {
	byName := map[[2]string]*gangState{}
	for _, p := range s.pods {
		backend, name := gang.Of(&p.ObjectMeta, &p.Spec)
		if backend == nil || !p.live() && (p.state != PodSucceeded || !backend.Traits().CountsSucceeded) {
			continue
		}
		key := [2]string{backend.Name(), name}
		if byName[key] == nil {
			g := &gangState{backend: backend, name: name, scheduler: s.Schedulers[backend.Name()]}
			g.podGroup = first(g.scheduler.PodGroups.Items, func(podGroup *PodGroup) bool { return podGroup.Name == name })
			byName[key], gangs = g, append(gangs, g)
		}
		byName[key].members = append(byName[key].members, p)
	}
	gangs = filter(gangs, func(g *gangState) bool { return len(g.in(PodUnscheduled)) > 0 })
	for _, g := range gangs {
		// A controller's own PodGroup leaves out what pods state only as limits, so its queue lets in more than it has.
		g.overShare = s.w.OwnBackend() != "" && !slices.ContainsFunc(g.in(PodUnscheduled), s.wasTried)
	}
	return append(gangs, s.ownQueuedGangs()...)
}

// wasTried reports false only where the scheduler has said nothing of a pod but that its gang waits.
func (s *subject) wasTried(p *pod) bool {
	earlier := s.earlierMessage(p)
	return !queuedMessage.MatchString(s.schedulerMessage(p)) || earlier != "" && !echoMessage.MatchString(earlier)
}

// mayAwaitOwnGang says that the controller can make a PodGroup itself, and has made no pod. Such a
// controller creates none while that PodGroup is queued.
func (s *subject) mayAwaitOwnGang() bool {
	return s.w.Scheduling != nil && len(s.history) == 0 && len(s.short()) > 0
}

func (s *subject) ownQueuedGangs() (gangs []*gangState) {
	if !s.mayAwaitOwnGang() {
		return nil
	}
	for _, backend := range gang.Backends() {
		scheduler := s.Schedulers[backend.Name()]
		if own := first(scheduler.PodGroups.Items, func(g *PodGroup) bool { return g.Name == cmp.Or(s.w.Scheduling.PodGroup, s.w.Meta.Name) && g.Queued }); own != nil {
			gangs = append(gangs, &gangState{backend: backend, name: own.Name, scheduler: scheduler, podGroup: own})
		}
	}
	return gangs
}

func (s *subject) gangBackends() []string {
	backends := sets.New[string]()
	for _, g := range s.gangs() {
		backends.Insert(g.backend.Name())
	}
	for _, backend := range gang.Backends() {
		if backend.Queues() != nil && s.mayAwaitOwnGang() {
			backends.Insert(backend.Name())
		}
	}
	return sets.List(backends)
}

func (g *gangState) in(state PodState) []*pod {
	return filter(g.members, func(p *pod) bool { return p.state == state })
}

// present counts the members that the scheduler can place.
func (g *gangState) present() int64 {
	return int64(len(g.members) - len(g.in(PodGated)))
}

func (g *gangState) short() bool {
	if g.podGroup == nil {
		return g.heard(shortOfMembers)
	}
	return len(g.members) > 0 && g.present() < g.podGroup.MinMember
}

func (g *gangState) missing() bool {
	return g.podGroup == nil && (g.scheduler.PodGroups.Read || g.heard(groupNotFound))
}

func (g *gangState) queued() bool {
	return g.podGroup != nil && !g.short() && (g.podGroup.Queued || g.overShare || g.scheduler.Queues.Read && g.queue() == nil)
}

func (g *gangState) queueName() string {
	if queues := g.backend.Queues(); queues != nil {
		return cmp.Or(g.podGroup.Queue, queues.Default)
	}
	return g.podGroup.Queue
}

func (g *gangState) queue() *facts.Queue {
	return first(g.scheduler.Queues.Items, func(queue *facts.Queue) bool { return queue.Name == g.queueName() })
}

func (g *gangState) heard(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(g.in(PodUnscheduled), func(p *pod) bool { return pattern.MatchString(p.schedulerMessage()) })
}

// findIncompleteGangs finds gangs that the scheduler does not try to place.
func findIncompleteGangs(s *subject) (causes []Cause) {
	for _, g := range s.gangs() {
		var cause Cause
		switch {
		case g.missing() && s.overdue(g.members[0].CreationTimestamp):
			cause = s.missingGang(g)
		case g.short():
			cause = shortGang(g)
		case g.queued():
			cause = queuedGang(g)
			if tooLarge := s.beyondNodes(g); tooLarge != nil {
				tooLarge.Evidence = append(tooLarge.Evidence, cause.Evidence...)
				cause = *tooLarge
			}
		default:
			continue
		}
		for _, p := range g.in(PodUnscheduled) {
			cause.Pods = append(cause.Pods, p.Name)
		}
		causes = append(causes, cause)
	}
	return fold(causes)
}

// offerOptOut tells the owner of a gang that is Muster's own idea, and that cannot fit, how to do without it.
func (s *subject) offerOptOut(causes []Cause) {
	blocker := first(causes, func(c *Cause) bool { return slices.Contains([]string{"quota", "gang-no-room", "gang-short"}, c.ID) })
	in, _ := intent.Parse(s.Workload)
	if blocker == nil || gang.Asked(s.Workload, in) || !slices.ContainsFunc(s.gangs(), (*gangState).imposed) {
		return
	}
	// It comes first, since a remedy may end in a command.
	blocker.Remedy = "If its pods can run apart, create it again with the annotation " + gang.OptOut + ". " + blocker.Remedy
}

// imposed says whether Muster has made the gang, and it holds pods back for each other.
func (g *gangState) imposed() bool {
	return len(g.members) > 0 && g.members[0].Labels[api.LabelPodGroup] == g.name && (g.podGroup == nil || g.podGroup.MinMember > 1)
}

func (s *subject) missingGang(g *gangState) Cause {
	cause := Cause{
		ID: "gang-missing", Summary: "Pods wait for a PodGroup that does not exist",
		Evidence: []string{fmt.Sprintf("They name the PodGroup %s, of %s.", g.name, g.backend.Name())},
		Remedy:   "Check that this scheduler is installed, and that whatever should create the PodGroup runs.",
	}
	if warnings := s.warnings(s.w.Meta.UID); len(warnings) > 0 {
		cause.Evidence = append(cause.Evidence, quoteEvent(warnings[0])...)
	}
	return cause
}

func shortGang(g *gangState) Cause {
	cause := Cause{
		ID: "gang-short", Summary: "Its gang is short of members, so none is placed",
		Remedy: "Add the missing pods, or lower the gang's minimum to the number that exist at once.",
	}
	if g.podGroup == nil {
		cause.Evidence = quote("Scheduler", g.in(PodUnscheduled)[0].schedulerMessage())
		return cause
	}
	cause.Evidence = []string{fmt.Sprintf("PodGroup %s needs %s, and has %d.", g.name, words.Count(g.podGroup.MinMember, "pod"), g.present())}
	if gated := len(g.in(PodGated)); gated > 0 {
		cause.Evidence = append(cause.Evidence, "It cannot count "+words.Count(gated, "gated pod")+".")
	}
	return cause
}

func queuedGang(g *gangState) Cause {
	cause := Cause{
		ID: "queue-waiting", Summary: fmt.Sprintf("Its gang waits in the scheduler's queue %q", g.queueName()),
		Evidence: quote("PodGroup "+g.name, g.podGroup.Message),
		Remedy:   "Wait for other workloads to end, ask for less, or use a queue with more room. Check that the scheduler runs.",
	}
	switch queue := g.queue(); {
	case queue == nil && g.scheduler.Queues.Read:
		cause.ID, cause.Summary = "queue-missing", fmt.Sprintf("The scheduler's queue %q does not exist", g.queueName())
		cause.Remedy = "Name another queue, or have that one created."
	case queue != nil && queue.Closed:
		cause.ID, cause.Summary = "queue-inactive", fmt.Sprintf("The scheduler's queue %q is closed", g.queueName())
		cause.Remedy = "Name another queue, or have that one opened."
	}
	return cause
}
