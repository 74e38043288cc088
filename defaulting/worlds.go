package defaulting

import (
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/workload"
)

// planFrameworks returns the framework part of the plan of each role that takes part in a rendezvous.
func (p *planner) planFrameworks() map[*workload.Role]*plan.Framework {
	plans := map[*workload.Role]*plan.Framework{}
	for _, world := range p.worlds() {
		if len(world.Roles) == 0 || world.Roles[0].Group.Leader() == nil || world.Size() != 1 && peers.Address(p.w, world.Roles[0].Group) == "" {
			continue
		}
		places := p.placeInWorld(world)
		for _, role := range world.Roles {
			framework := &plan.Framework{Name: p.intent.Framework, World: places[role]}
			if !role.Group.SizeOnPods {
				framework.GroupSize = role.Group.Size()
			}
			if world.Pods(role) > role.Pods {
				framework.Groups = role.Group.Count
			}
			plans[role] = framework
		}
	}
	return plans
}

func (p *planner) worlds() []peers.World {
	if !p.firstFormat() || !peers.WantsFramework(p.w, p.intent) {
		return peers.Worlds(p.w, p.intent)
	}
	var worlds []peers.World
	for _, group := range p.w.Groups {
		worlds = append(worlds, peers.GroupWorld(group))
	}
	return worlds
}

// placeInWorld numbers a world's processes. It returns nil where their pods' ranks do that already.
func (p *planner) placeInWorld(world peers.World) map[*workload.Role]*plan.World {
	places, byRank := map[*workload.Role]*plan.World{}, slices.Equal(world.Roles, world.Roles[0].Group.Roles)
	var processes int64
	for _, role := range world.Roles {
		containers := peers.ProcessContainers(role, p.intent.Framework)
		perPod := int64(max(len(containers), 1))
		places[role] = &plan.World{Offset: processes - role.FirstIndex*perPod, Containers: containers}
		processes += world.Pods(role) * perPod
		byRank = byRank && perPod == 1
	}
	if byRank || p.firstFormat() {
		return nil
	}
	leader := slices.IndexFunc(world.Roles, func(role *workload.Role) bool { return role.Pods > 0 })
	several := world.Size() > 1
	for _, place := range places {
		place.Processes = processes
		if several {
			place.Leader, place.LeaderIndex = strings.ToLower(world.Roles[leader].Name), world.Roles[leader].FirstIndex
		}
	}
	return places
}
