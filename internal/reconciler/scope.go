package reconciler

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/workload"
)

// scope is the part of a workload in which gangs lie: all of it, or one group where groups come and go.
type scope struct {
	roles  []*role
	pods   []*pod
	roleOf func(*pod) *role
}

// incarnation tells a group from earlier and later ones of the same name.
type incarnation struct {
	group, attempt string
}

func incarnationOf(m workload.Member) incarnation {
	return incarnation{m.Group, m.Attempt}
}

func (obs *observed) scopes() []*scope {
	if len(obs.owner.roles) == 0 || !obs.owner.roles[0].sizeOnPods {
		return []*scope{{roles: obs.owner.roles, pods: obs.members, roleOf: func(p *pod) *role { return obs.owner.roleOf(p.member) }}}
	}
	groups := map[incarnation][]*pod{}
	for _, p := range slices.Concat(obs.expected, obs.members) {
		groups[incarnationOf(p.member)] = append(groups[incarnationOf(p.member)], p)
	}
	scopes := make([]*scope, 0, len(groups))
	for _, pods := range groups {
		scopes = append(scopes, obs.groupScope(pods))
	}
	return scopes
}

// groupScope describes one group, which may be of an older revision than the live templates. Its pods
// hold the names that the controller gives out, so their word is taken for the group's shape: its size,
// and who waits for whom. The queue and all other settings are the live workload's.
func (obs *observed) groupScope(pods []*pod) *scope {
	leader, follower := *obs.owner.roles[0], *obs.owner.roles[len(obs.owner.roles)-1]
	first, last := pods[0], pods[len(pods)-1]
	// A leader that is recreated at its old revision shows the old size, but gets followers by the live one.
	size := last.member.Size
	if last.member.Index == 0 {
		size = min(size, follower.first.Size)
	}
	leader.first, follower.first = first.member, last.member
	leader.first.Index, follower.first.Index = 0, 1
	leader.pods, follower.pods = 1, max(size-1, 0)
	obs.shapeLike(&leader, first, first.member.Index == 0)
	obs.shapeLike(&follower, last, last.member.Index > 0)
	return &scope{roles: []*role{&leader, &follower}, pods: pods, roleOf: func(p *pod) *role {
		if p.member.Index == 0 {
			return &leader
		}
		return &follower
	}}
}

// shapeLike fits a copy of a live role to the group of a pod, which is one of its own or else a peer.
func (obs *observed) shapeLike(r *role, p *pod, own bool) {
	r.groups, r.completions = 1, r.pods
	if r.plan.Gang == nil || !obs.owner.edited {
		return
	}
	stored, settings := *r.plan, *r.plan.Gang
	if p.plan.Gang != nil {
		settings.LeaderFirst = p.plan.Gang.LeaderFirst
	}
	stored.Gang, r.plan = &settings, &stored
	if own {
		stored.Role = p.plan.Role
		r.counted = r.counted && p.plan.Gang != nil && !p.plan.Gang.Uncounted
		r.ceiling = p.requests
		if p.plan.Gang != nil {
			settings.Part = p.plan.Gang.Part
		}
	}
}

// lesser lowers each request to that of a ceiling, if there is one.
func lesser(requests, ceiling corev1.ResourceList) corev1.ResourceList {
	for name, quantity := range requests {
		if most := ceiling[name]; ceiling != nil && most.Cmp(quantity) < 0 {
			requests[name] = most
		}
	}
	return requests
}
