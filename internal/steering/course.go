package steering

import (
	"slices"
	"time"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
)

const (
	// tryFor is how long a nomination stands. kube-scheduler backs off for up to ten seconds.
	tryFor = 12 * time.Second
	// repairAfter is the least time between two writes of one nomination. kube-scheduler clears it when a pod fails.
	repairAfter = 3 * time.Second
	// Between tries there are rests without a nomination, since an autoscaler ignores a pod that has one.
	shortestRest, longestRest = 15 * time.Second, 2 * time.Minute
)

// course is what has been tried for one gang. To forget it costs only a try.
type course struct {
	Gang
	since time.Time
	// pods are those of the gang that the watch shows as waiting.
	pods []*pod
	// followers need room beside those.
	followers []*fit.Applicant
	// stale says that no round has seen the gang as it is now.
	stale bool

	// seats are those of the try under way. They were last written at written.
	seats   []fit.Seat
	domains []fit.Domain
	written time.Time
	// unnominated says that the latest try was by markers alone.
	unnominated bool
	// until is the end of that try, or else of a rest.
	until time.Time
	tried map[fit.Domain]int
	// failures counts the tries that ran out.
	failures int
	// offered says that the scheduler's topology API has had its chance.
	offered bool
}

func newCourse(now time.Time) *course {
	return &course{since: now, stale: true, tried: map[fit.Domain]int{}}
}

func (c *course) update(g Gang) {
	c.stale = c.stale || c.Needed != g.Needed || c.Queued != g.Queued || c.Started != g.Started || g.Held && !c.Held || !slices.Equal(c.Pods, g.Pods)
	c.Gang = g
}

// wantsRound says whether there is something to do although the cluster has not changed.
func (c *course) wantsRound(now time.Time) bool {
	return c.stale || c.seats != nil || !c.until.IsZero() && !now.Before(c.until)
}

// fail ends a try that has run out. The first is followed by another at once.
func (c *course) fail(now time.Time, longest time.Duration) {
	for _, d := range c.domains {
		c.tried[d]++
	}
	var rest time.Duration
	if c.failures++; c.failures > 1 {
		rest = min(shortestRest<<min(c.failures-2, 8), longest)
	}
	c.seats, c.domains, c.until = nil, nil, now.Add(rest)
}

func (c *course) placing() gang.Placing {
	return gang.PlacingOf(c.Backend, c.pods[0].scheduler)
}

func (c *course) applicants() []*fit.Applicant {
	applicants := make([]*fit.Applicant, len(c.pods))
	for i, p := range c.pods {
		applicants[i] = p.applicant
	}
	return applicants
}

// place looks for free room, then for room that the scheduler could make, and then for a domain that the followers can wait for.
func (c *course) place(occupancy *fit.Occupancy) (fit.Placement, bool) {
	placed, found := c.placeWith(occupancy, c.followers)
	if found || len(c.followers) == 0 {
		return placed, found
	}
	if placed, found = occupancy.PlaceToWait(c.request(), c.followers); found || c.Held {
		return placed, found
	}
	return c.placeWith(occupancy, nil)
}

func (c *course) request() fit.Request {
	return fit.Request{Pods: c.applicants(), Needed: c.Needed, Tried: c.tried}
}

func (c *course) placeWith(occupancy *fit.Occupancy, followers []*fit.Applicant) (fit.Placement, bool) {
	request, placing := c.request(), c.placing()
	placed, found := occupancy.PlaceAhead(request, followers)
	if !found && c.Outranks {
		if request.Evict = fit.EvictOnNode; placing.EvictsAcrossNodes {
			request.Evict = fit.EvictAnywhere
		}
		placed, found = occupancy.PlaceAhead(request, followers)
		if !c.mayMark() {
			placed.Markers = nil
		}
		found = found && (!placing.NominationBarsPreemption || len(placed.Markers) > 0)
	}
	if !placing.Polls { // A spare pod would take the room of the peer whose node it shares.
		placed.Seats = slices.DeleteFunc(placed.Seats, func(seat fit.Seat) bool { return seat.Spare })
	}
	// Pods that only follow their peers need no help.
	return placed, found && len(placed.Domains)+len(placed.Waivers) > 0
}

// mayMark says that no pod can get a node apart from the others. Markers would let those into a second domain.
func (c *course) mayMark() bool {
	if c.Backend != nil && c.placing().NeedsMarkers && c.Needed == len(c.pods) {
		return !c.Started
	}
	return !slices.ContainsFunc(c.pods, func(p *pod) bool { return !p.held })
}

// marksOnly says that a try must do without nominations, which would keep the scheduler from preempting.
func (c *course) marksOnly(placed fit.Placement) bool {
	return len(placed.Markers) > 0 && c.placing().NominationBarsPreemption
}
