package reconciler

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/steering"
)

// longestHold is how long a pod waits for its domain, whatever has gone wrong.
const longestHold = 30 * time.Second

// firstPods is what follows from the groups in which one pod chooses the domain for all.
type firstPods struct {
	// choosing holds the pods that are held until the steerer has looked for a domain, and free those that need not be.
	choosing, free sets.Set[types.UID]
	followers      []steering.Followers
}

func (obs *observed) firstPods() firstPods {
	type bonded struct {
		incarnation
		slice string
	}
	groups := map[bonded][]*pod{}
	for _, p := range obs.members {
		if r := obs.owner.roleOf(p.member); r.like != nil && (p.live() || p.succeeded) {
			at := bonded{incarnation: incarnationOf(p.member)}
			if r.hosts > 0 {
				at.slice = p.member.Subgroup
			}
			groups[at] = append(groups[at], p)
		}
	}
	f := firstPods{choosing: sets.New[types.UID](), free: sets.New[types.UID]()}
	for _, pods := range groups {
		first := firstOf(pods)
		if first == nil {
			continue
		}
		followers := obs.followersOf(first, pods)
		f.followers = append(f.followers, followers...)
		switch {
		case first.held && len(followers) > 0:
			f.choosing.Insert(first.UID)
		case first.held || first.node != "" || first.refused && !first.steered: // In the last case, an autoscaler must see all of them.
			for _, p := range pods {
				f.free.Insert(p.UID)
			}
		}
	}
	return f
}

// firstOf returns the pod of a group that is furthest on its way to a node, if any is.
func firstOf(pods []*pod) *pod {
	for _, ahead := range []func(*pod) bool{
		func(p *pod) bool { return p.node != "" },
		func(p *pod) bool { return !p.held },
		func(p *pod) bool { return p.steered },
		func(*pod) bool { return true },
	} {
		if i := slices.IndexFunc(pods, func(p *pod) bool { return p.live() && !p.gated && ahead(p) }); i >= 0 {
			return pods[i]
		}
	}
	return nil
}

// followersOf counts by the live workload, since a controller may create pods only once the first runs.
func (obs *observed) followersOf(first *pod, pods []*pod) (followers []steering.Followers) {
	own, ahead, total := obs.owner.roleOf(first.member), map[*role]int64{}, int64(0)
	for _, p := range pods {
		if p.node != "" || first.node == "" && (p == first || p.waiting()) {
			ahead[obs.owner.roleOf(p.member)]++
			total++
		}
	}
	for _, r := range obs.owner.roles {
		if r.like == nil || r.first.Group != own.first.Group {
			continue
		}
		count := min(r.pods, r.completions) - ahead[r]
		if own.hosts > 0 {
			count = min(count, own.hosts-total)
		}
		if count > 0 {
			followers, total = append(followers, steering.Followers{First: first.UID, Node: first.node, Like: r.like, Pods: int(min(count, mostFollowers))}), total+count
		}
	}
	return followers
}

// mostFollowers bounds what a workload can make the steerer compute by naming a count.
const mostFollowers = 10_000

// releaseHeld lifts the gate of the pods that are free or overdue. That grants nothing, so it takes no proof of ownership.
func (p *pass) releaseHeld(ctx context.Context) error {
	var patches errgroup.Group
	patches.SetLimit(parallelReleases)
	for _, held := range p.pods {
		if !held.held || !held.live() {
			continue
		}
		if wait := held.seen.Add(longestHold).Sub(p.clock.Now()); wait > 0 && !p.first.free.Has(held.UID) {
			p.revisit.within(wait)
			continue
		}
		patches.Go(func() error {
			return steering.Release(ctx, p.builtin, types.NamespacedName{Namespace: held.Namespace, Name: held.Name})
		})
	}
	return patches.Wait()
}
