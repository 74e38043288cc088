package reconciler

import (
	"time"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload"
)

// abandonedAfter is how long a failed pod may keep its name before the gang stops waiting for a
// replacement. A controller that replaces it does so at once.
const abandonedAfter = 30 * time.Second

// podCounts is a number of pods of one role, with those of rank 0 apart: the two may be in different gangs.
type podCounts struct {
	leaders, followers int64
}

func (n *podCounts) count(leader bool) {
	if leader {
		n.leaders++
	} else {
		n.followers++
	}
}

// roleProgress is what has become of one role's pods in one group.
type roleProgress struct {
	// succeeded counts the pods that are still there.
	succeeded podCounts
	// lost pods keep a place from being filled by a pod of the gang.
	lost     podCounts
	progress *workload.Progress
	// grouped says that the pods are in a gang of their controller's.
	grouped bool
}

// progressByRole says how many pods of each role a gang can count on.
type progressByRole map[*role]map[int64]*roleProgress

func (obs *observed) countPods(sc *scope) progressByRole {
	all := progressByRole{}
	for _, p := range sc.pods {
		r := sc.roleOf(p)
		if r == nil || r.plan.Gang == nil {
			continue
		}
		leader := r.plan.Rank(p.member) == 0
		switch {
		case p.grouped:
			all.of(r, p.member.Replica).grouped = true
		case p.succeeded:
			all.of(r, p.member.Replica).succeeded.count(leader)
		case r.named && obs.lost(r, p):
			all.of(r, p.member.Replica).lost.count(leader)
		}
	}
	for _, job := range obs.jobs {
		first := job.roles[0].first
		if r := obs.owner.roleOf(first); r != nil && first.Attempt == r.first.Attempt && first.Replica < r.groups {
			all.of(r, first.Replica).progress = job.progress
		}
	}
	return all
}

// lost says whether a pod has failed for good, or is outside the gang that its role has now.
func (obs *observed) lost(r *role, p *pod) bool {
	if p.failed && !p.terminating() {
		wait := p.seen.Add(abandonedAfter).Sub(obs.now)
		obs.revisit.within(wait)
		return wait <= 0
	}
	return p.live() && (p.gang == "" || obs.owner.edited && p.gang != gang.Name(r.plan, p.member))
}

func (all progressByRole) of(r *role, replica int64) *roleProgress {
	if all[r] == nil {
		all[r] = map[int64]*roleProgress{}
	}
	if all[r][replica] == nil {
		all[r][replica] = &roleProgress{}
	}
	return all[r][replica]
}

// left returns how many of a role's pods, in all groups, will yet exist at once.
func (all progressByRole) left(r *role) podCounts {
	return all.sum(r, func(g *roleProgress) podCounts { return g.left(r) })
}

// counted returns how many of a role's pods, in all groups, the scheduler will count toward a minimum.
func (all progressByRole) counted(r *role) podCounts {
	if !gang.BackendNamed(r.plan.Gang.Backend).Traits().CountsSucceeded {
		return all.left(r).within(r)
	}
	return all.sum(r, func(g *roleProgress) podCounts {
		n := g.left(r)
		n.leaders = min(n.leaders+g.succeeded.leaders, r.leads())
		n.followers = min(n.followers+g.succeeded.followers, r.pods-n.leaders)
		return n
	}).within(r)
}

// within leaves out the pods that an autoscaler may take away.
func (n podCounts) within(r *role) podCounts {
	if r.spare == 0 {
		return n
	}
	least := r.pods*r.groups - r.spare
	n.leaders = min(n.leaders, least/r.pods*r.leads())
	n.followers = min(n.followers, least-n.leaders)
	return n
}

// succeeded says whether a pod of the role has succeeded and is still there.
func (all progressByRole) succeeded(r *role) bool {
	for _, g := range all[r] {
		if g.succeeded != (podCounts{}) {
			return true
		}
	}
	return false
}

// sum costs time only for the groups in which something has happened. There can be billions of others.
func (all progressByRole) sum(r *role, each func(*roleProgress) podCounts) podCounts {
	whole, untouched := each(&roleProgress{}), max(r.groups-int64(len(all[r])), 0)
	total := podCounts{whole.leaders * untouched, whole.followers * untouched}
	for _, g := range all[r] {
		n := each(g)
		total.leaders, total.followers = total.leaders+n.leaders, total.followers+n.followers
	}
	return total
}

func (g *roleProgress) left(r *role) podCounts {
	if g.grouped {
		return podCounts{}
	}
	pods, leaderOver := r.completions-g.succeeded.leaders-g.succeeded.followers, g.succeeded.leaders > 0
	if p := g.progress; p != nil {
		pods, leaderOver = p.Left, p.LeaderSucceeded || p.LeaderFailed
	}
	pods = max(min(pods, r.pods), 0)
	var leaders int64
	if !leaderOver {
		leaders = min(r.leads(), pods)
	}
	return podCounts{max(leaders-g.lost.leaders, 0), max(pods-leaders-g.lost.followers, 0)}
}
