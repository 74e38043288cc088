// Package steering brings pods that must share a topology domain to one that has room for them.
//
// A scheduler gives a gang's first pod the node that scores best, and the others must follow. If that domain is
// too small, the gang fails, and the next attempt is the same. So once a gang has been refused, the steerer hands
// its constraint to the scheduler's own topology API, or nominates a node for each pod: every scheduler tries that
// node first. A nomination binds nobody and can be withdrawn, so a wrong guess costs only time.
//
// A pod that starts without its group is never refused. It waits at a gate until it has had its nomination.
package steering

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/clock"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
)

const (
	tick = 250 * time.Millisecond
	// grace lets a scheduler overcome a passing refusal by itself, so that healthy gangs start no watch.
	grace = 2 * time.Second
	// idleAfter is how long the watches outlast the last refused gang.
	idleAfter = 10 * time.Minute
	// The pause between two rounds grows with the time that one computes, which bounds the share of a core.
	shortestPause, longestPause, pausePerWork = time.Second, 10 * time.Second, 10
	roundTimeout                              = 2 * time.Minute
)

// Gang is pods with a topology that the scheduler has refused, or is about to see: a gang, or a group that is in none of Muster's.
type Gang struct {
	// Name is that of the PodGroup, or of the group.
	Namespace, Name string
	// Backend is nil for a group.
	Backend gang.Backend
	// Pods are those that wait, and are known to be the workload's own. So many of them are Needed at once.
	Pods   []types.UID
	Needed int
	// Started says that other pods have a node, and Queued that the scheduler does not try the gang yet.
	Started, Queued bool
	// Held says that the scheduler has not seen some of the pods yet, which wait for the steerer to release them.
	Held bool
	// Confined says that the PodGroup has a constraint of the steerer's.
	Confined bool
	// Outranks says that pods of a lower priority can exist.
	Outranks bool
	// Tell puts an Event on the workload.
	Tell func(eventType, reason, note string)
}

// Options are all that a steerer knows of the world.
type Options struct {
	Builtin kubernetes.Interface
	Objects dynamic.Interface
	Clock   clock.PassiveClock
	Facts   facts.Cluster
	// Namespaces holds those whose pods can be seen. Empty means all.
	Namespaces []string
}

// Steerer looks after all refused gangs in turn, so that no two are sent to the same room. All that it
// must know after a restart is on the pods and PodGroups.
type Steerer struct {
	Options

	mu sync.Mutex
	// noted holds the gangs of each workload, and expected its followers.
	noted    map[string][]Gang
	expected map[string][]Followers

	// The rest belongs to the one goroutine that ticks.
	courses map[types.NamespacedName]*course
	// watches is nil while there is nothing to steer.
	watches                      *watches
	next, lastNeeded, lastMarked time.Time
}

// New returns a steerer, which costs nothing until a gang is noted.
func New(options Options) *Steerer {
	return &Steerer{Options: options, noted: map[string][]Gang{}, expected: map[string][]Followers{}}
}

// Note replaces the refused gangs of a workload.
func (s *Steerer) Note(workload string, gangs []Gang) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(gangs) == 0 {
		delete(s.noted, workload)
	} else {
		s.noted[workload] = gangs
	}
}

// Run steers until the context ends.
func (s *Steerer) Run(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.tick(ctx)
		}
	}
}

func (s *Steerer) tick(ctx context.Context) {
	now := s.Clock.Now()
	due := s.dueCourses(now)
	if len(due) == 0 && now.Sub(s.lastMarked) > sweepFor {
		if s.watches != nil && now.Sub(s.lastNeeded) > idleAfter {
			s.watches.stop()
			s.watches = nil
		}
		return
	}
	if s.lastNeeded = now; s.watches == nil {
		s.watches = startWatches(ctx, s.Builtin, s.Namespaces)
	}
	if now.Before(s.next) || !s.watches.synced() {
		return
	}
	if !s.watches.changed.Swap(false) && !slices.ContainsFunc(due, func(c *course) bool { return c.wantsRound(now) }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	work := s.round(ctx, due)
	s.next = s.Clock.Now().Add(min(max(work*pausePerWork, shortestPause), longestPause))
}

// dueCourses brings the courses up to date with the notes, and returns those past their grace, the oldest first.
func (s *Steerer) dueCourses(now time.Time) (due []*course) {
	s.mu.Lock()
	defer s.mu.Unlock()
	courses := make(map[types.NamespacedName]*course, len(s.courses))
	for _, gangs := range s.noted {
		for _, g := range gangs {
			name := types.NamespacedName{Namespace: g.Namespace, Name: g.Name}
			c := s.courses[name]
			if c == nil {
				c = newCourse(now)
			}
			if c.update(g); g.Held || c.seats != nil || now.Sub(c.since) >= grace {
				due = append(due, c)
			}
			courses[name] = c
		}
	}
	s.courses = courses
	slices.SortFunc(due, func(a, b *course) int {
		return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return due
}
