package steering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/words"
)

const (
	// overstay is how long after its grace period a pod is still expected to leave.
	overstay = time.Minute
	// retryAfter follows a write that failed.
	retryAfter = 10 * time.Second
)

// round is one look at all refused gangs. Each reserves its room before the next one chooses.
type round struct {
	*Steerer
	occupancy *fit.Occupancy
	waiting   map[types.UID]*pod
	followers map[types.UID][]Followers
	listed    map[*gang.Topologies][]unstructured.Unstructured
	now       time.Time
	// work is the time spent on the search for room.
	work time.Duration
}

// round returns the time that it has computed for.
func (s *Steerer) round(ctx context.Context, courses []*course) time.Duration {
	r := round{Steerer: s, listed: map[*gang.Topologies][]unstructured.Unstructured{}, now: s.Clock.Now()}
	r.occupancy, r.waiting = s.watches.read(s.Facts.DeviceResources())
	r.followers, r.work = s.followersByFirst(), s.Clock.Since(r.now)
	courses = slices.DeleteFunc(courses, func(c *course) bool {
		c.pods, c.followers, c.stale = nil, nil, false
		for _, uid := range c.Pods {
			if p := r.waiting[uid]; p != nil {
				c.pods, c.followers = append(c.pods, p), append(c.followers, r.followersOf(p.tenant)...)
			}
		}
		return len(c.pods) == 0 || c.Held && len(c.pods) < len(c.Pods)
	})
	if r.occupancy != nil {
		r.sweep(ctx, courses)
		r.steer(ctx, courses)
	}
	for _, c := range courses {
		r.report(ctx, c, r.release(ctx, c))
	}
	return r.work
}

func (r *round) steer(ctx context.Context, courses []*course) {
	slices.SortStableFunc(courses, func(a, b *course) int { return cmp.Compare(b.pods[0].tenant.Priority, a.pods[0].tenant.Priority) })

	var choosing, ahead []*course
	for _, c := range courses {
		switch {
		case r.preempting(c):
			r.await(c)
		case c.seats != nil && r.now.Before(c.until):
			r.report(ctx, c, r.sustain(ctx, c))
		case len(c.followers) > 0:
			ahead = append(ahead, c)
		default:
			choosing = append(choosing, c)
		}
	}
	for _, c := range choosing {
		r.report(ctx, c, r.choose(ctx, c))
	}
	r.chooseAhead(ctx, ahead, courses)
}

// preempting says that the scheduler is making room on the nominated nodes. Where pods of other namespaces
// cannot be seen, its own nomination has to be taken as a sign of that.
func (r *round) preempting(c *course) bool {
	return slices.ContainsFunc(c.pods, func(p *pod) bool {
		if p.nominated != "" && !p.steered() && r.blind() {
			return true
		}
		return slices.ContainsFunc(r.occupancy.On(p.nominated), func(t *fit.Tenant) bool {
			return t.Priority < p.tenant.Priority && r.now.Before(t.Leaves.Add(overstay))
		})
	})
}

func (s *Steerer) blind() bool {
	return len(s.Namespaces) > 0
}

// await leaves a gang to the scheduler. A try lasts until well after the victims have gone.
func (r *round) await(c *course) {
	for _, p := range c.pods {
		r.occupancy.Reserve(p.tenant, p.nominated)
	}
	if c.stale, c.until = true, (time.Time{}); c.seats != nil {
		c.until = r.now.Add(tryFor)
	}
}

// sustain keeps up a try.
func (r *round) sustain(ctx context.Context, c *course) error {
	r.reserve(c.seats)
	cleared := slices.DeleteFunc(slices.Clone(c.seats), func(seat fit.Seat) bool {
		p := r.waiting[seat.Pod.UID]
		return p == nil || p.nominated != ""
	})
	if c.unnominated || len(cleared) == 0 || r.now.Sub(c.written) < repairAfter {
		return nil
	}
	c.written = r.now
	return r.nominate(ctx, cleared, !c.placing().Polls)
}

func (r *round) reserve(seats []fit.Seat) {
	for _, seat := range seats {
		if !seat.Spare && r.waiting[seat.Pod.UID] != nil {
			r.occupancy.Reserve(seat.Pod.Tenant, seat.Node)
		}
	}
}

// choose starts a try if there is room for one, and otherwise leaves the pods as the scheduler and an autoscaler expect them.
func (r *round) choose(ctx context.Context, c *course) error {
	if c.seats != nil {
		longest := longestRest
		if r.blind() { // Only a try shows whether a domain is free.
			longest = shortestRest
		}
		c.fail(r.now, longest)
	}
	if r.now.Before(c.until) {
		// That scheduler may not preempt at all, which is no reason to pass over free room.
		if c.unnominated && !c.Queued {
			if placed, found := c.place(r.occupancy); found && !c.marksOnly(placed) {
				return r.try(ctx, c, placed)
			}
		}
		return r.withdraw(ctx, c)
	}
	if c.until = (time.Time{}); c.Queued && !c.Held || len(c.pods) < c.Needed {
		return r.withdraw(ctx, c)
	}
	// Nominations need none of that API, so they go on where it fails.
	err := r.delegate(ctx, c)
	if !c.until.IsZero() {
		return err
	}
	start := r.Clock.Now()
	placed, found := c.place(r.occupancy)
	if r.work += r.Clock.Since(start); !found {
		return errors.Join(err, r.withdraw(ctx, c))
	}
	return errors.Join(err, r.try(ctx, c, placed))
}

func (r *round) try(ctx context.Context, c *course, placed fit.Placement) error {
	r.reserve(placed.Seats)
	err := r.mark(ctx, c, placed.Markers)
	if err == nil {
		err = r.grant(ctx, c, placed.Waivers)
	}
	if err != nil {
		return err
	}
	if c.unnominated = c.marksOnly(placed); c.unnominated {
		err = r.unnominate(ctx, c)
	} else {
		err = r.nominate(ctx, placed.Seats, !c.placing().Polls)
	}
	if err != nil {
		return err
	}
	c.written = r.Clock.Now()
	c.seats, c.domains, c.until = placed.Seats, placed.Domains, c.written.Add(tryFor)
	c.Tell(corev1.EventTypeNormal, "DomainNominated", describe(c, placed))
	return nil
}

func describe(c *course, placed fit.Placement) string {
	const mostNamed = 4
	names := make([]string, min(len(placed.Domains), mostNamed))
	for i := range names {
		names[i] = placed.Domains[i].String()
	}
	if more := len(placed.Domains) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	note := fmt.Sprintf("Nominated nodes for %s of %s, in %s", words.Count(len(placed.Seats), "pod"), c.Name, cmp.Or(words.Join(names, "and"), "the domain of their peers"))
	if len(placed.Waivers)+len(placed.Markers) > 0 {
		note += ", where they may preempt a group of a lower priority"
	}
	return note
}

func (r *round) report(ctx context.Context, c *course, err error) {
	if err == nil {
		return
	}
	if c.seats == nil && !r.now.Before(c.until) {
		c.until = r.now.Add(retryAfter)
	}
	log.FromContext(ctx).Error(err, "Cannot steer a gang to a domain", "namespace", c.Namespace, "gang", c.Name)
	c.Tell(corev1.EventTypeWarning, "FailedUpdate", fmt.Sprintf("Cannot %v", err))
}
