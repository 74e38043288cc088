package defaulting

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/jsondoc"
	"github.com/muster-dev/muster/internal/peers"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// writePlans puts Muster's label and a plan into each template.
func (p *planner) writePlans() {
	shared := gang.Plan(p.w, p.intent, p.defaults)
	tpus := p.planTPUs()
	for _, group := range p.w.Groups {
		common := p.planGroup(group)
		for _, role := range group.Roles {
			rolePlan := common
			rolePlan.Role = strings.ToLower(role.Name)
			rolePlan.RankOffset = max(role.FirstRank-role.FirstIndex, 0)
			rolePlan.TPU = tpus[role]
			rolePlan.Gang = p.joinGang(role, gang.PlanRole(shared, p.w, p.intent, role, common.Gate))
			rolePlan.Pod = p.planPodDefaults(role)

			metadata := role.TemplatePath.Child("metadata")
			p.fill(change{path: managedPath(metadata), value: managedValue})
			path := planPath(metadata)
			p.add(path.Steps(), change{path: path, value: jsondoc.Marshal(rolePlan.String())})
		}
	}
}

// planGroup returns what the plans of a group's roles have in common.
func (p *planner) planGroup(group *workload.Group) plan.Plan {
	kind := p.w.Kind
	common := plan.Plan{Version: p.version, APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
	if !peers.PlacedByOthers(group) {
		common.SameTopology, common.ExclusiveTopology = p.intent.SameTopology, p.intent.ExclusiveTopology
	}
	leader := group.Leader()
	if leader == nil {
		return common
	}
	ranked := group.Indexed() && (group.Size() > 1 || kind.DescribesPods)
	if ranked {
		common.Leader = strings.ToLower(leader.Name)
		common.Gate = p.intent.LeaderReady && len(p.w.Fields.LeaderReady) == 0 && !leader.WaitsForPeers
	}
	if ranked || peers.NeedNames(p.w, group, p.intent) {
		common.Address = peers.Address(p.w, group)
	}
	if peers.WantsFramework(p.w, p.intent) && (common.Address != "" || peers.Processes(p.w, group) == 1) {
		common.Framework = p.planFramework(group)
	}
	return common
}

func (p *planner) planFramework(group *workload.Group) *plan.Framework {
	framework := &plan.Framework{Name: p.intent.Framework}
	if !p.w.Kind.DescribesPods {
		framework.GroupSize = group.Size()
	}
	if peers.Processes(p.w, group) > group.Size() {
		framework.Groups = group.Count
	}
	return framework
}

// joinGang names the gang's scheduler in a template. It returns nil if the user named another.
func (p *planner) joinGang(role *workload.Role, membership *plan.Gang) *plan.Gang {
	if membership == nil {
		return nil
	}
	scheduler := change{
		path: role.TemplatePath.Child("spec", "schedulerName"), value: jsondoc.Marshal(membership.Scheduler),
		serverDefault: p.serverDefault(corev1.DefaultSchedulerName), setting: "gang.backend",
	}
	if !p.fill(scheduler) {
		return nil
	}
	return membership
}
