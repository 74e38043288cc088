package watchdog

import (
	"slices"
	"time"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/policy"
)

// findings is what the looks at a workload have come to. Only the sweep writes it.
type findings struct {
	// looked is the time of the last look, which saw this version in this state, under this policy.
	looked  time.Time
	version uint64
	state   diagnosis.State
	under   policy.Stuck
	// cleared is the last time at which a look found that nothing was the matter.
	cleared time.Time
	// next is when to look even if nothing changes, and zero for never. No change calls for a look before notBefore.
	next, notBefore time.Time
	// pause grows while looks find nothing new.
	pause time.Duration
	// retry is set after a failure, and holds off any turn.
	retry time.Time

	// cause is the id of what it is stuck by, and lasting that of what it could be suspended for.
	cause, lasting streak
	// stuck is set once it has been so for the whole period.
	stuck *stuck
	// told is the Stuck Event that stands.
	told *notice
}

// stuck is what the gauges, and the looks at other workloads, need of a stuck one.
type stuck struct {
	cause    string
	held     diagnosis.Accelerators
	shortage *diagnosis.Shortage
	// mayYield says that it would be suspended, were its fault to last.
	mayYield bool
}

// streak is a value that each look since some time has found.
type streak struct {
	value string
	since time.Time
}

// extend returns for how long the value has held.
func (s *streak) extend(value string, now time.Time) time.Duration {
	if value != s.value || s.since.IsZero() {
		s.value, s.since = value, now
	}
	return now.Sub(s.since)
}

// steadyTime is how long a finding must hold before it replaces an Event or leads to a suspension. It is also the least
// time between two looks.
func steadyTime(p policy.Stuck) time.Duration {
	return min(max(p.After/4, tick), time.Minute)
}

// earliest returns the time before which the workload certainly was not stuck, or not as it is now.
func (e *entry) earliest() time.Time {
	return latest(e.Created, e.doubted, e.cleared)
}

func (e *entry) isDue(now time.Time, p policy.Stuck) bool {
	if now.Before(e.retry) {
		return false
	}
	if !e.inDoubt() { // It only remains to call off its Event.
		mayRecur := e.State == diagnosis.StateRunning && e.crashed
		return !mayRecur || now.Sub(e.calmed) >= min(p.After, briefRun)
	}
	at := e.next
	switch {
	case e.looked.IsZero() || p != e.under:
		at = e.Created
	case e.Version != e.version && (at.IsZero() || e.notBefore.Before(at)):
		at = e.notBefore
	case at.IsZero():
		return false
	}
	if e.told == nil {
		at = latest(at, e.earliest().Add(p.After))
	}
	// Looks that fall due at about the same time wait for each other, to share their lists.
	const longestStep = 15 * time.Second
	return !now.Truncate(min(max(p.After/20, tick), longestStep)).Before(at)
}

func latest(times ...time.Time) time.Time {
	return slices.MaxFunc(times, time.Time.Compare)
}
