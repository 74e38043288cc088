package defaulting

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/workload"
)

// writePlans puts Muster's label and a plan into each template.
func (p *planner) writePlans() {
	shared := gang.Plan(p.w, p.intent, p.defaults)
	tpus, frameworks := p.planTPUs(), p.planFrameworks()
	for _, group := range p.w.Groups {
		common := p.planGroup(group)
		for _, role := range group.Roles {
			if role.Unwritten {
				continue
			}
			rolePlan := common
			rolePlan.Role = strings.ToLower(role.Name)
			if rolePlan.RankOffset = role.FirstRank - role.FirstIndex; !group.Resizable {
				rolePlan.RankOffset = max(rolePlan.RankOffset, 0)
			}
			rolePlan.TPU, rolePlan.Framework = tpus[role], frameworks[role]
			rolePlan.Gang = p.joinGang(role, gang.PlanRole(shared, p.w, p.intent, role, common.Gate))
			if gang.LeftToScheduler(shared, p.w, role) {
				p.leaveToScheduler(role, shared)
			}
			p.planSteering(&rolePlan, group)
			rolePlan.Pod = p.planPodDefaults(role)
			rolePlan.HeedEnvFrom = !p.firstFormat() && setsVariables(&rolePlan)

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
	common := plan.Plan{Version: p.version, APIVersion: kind.GroupVersion().String(), Kind: kind.DisplayName()}
	if !peers.PlacedByOthers(group) && !group.Auxiliary {
		common.SameTopology, common.ExclusiveTopology = p.intent.SameTopology, p.intent.ExclusiveTopology
	}
	leader := group.Leader()
	if leader == nil && group.Resizable && len(group.Roles) > 0 {
		leader = group.Roles[0]
	}
	if leader == nil {
		return common
	}
	ranked := group.Indexed() && (group.Size() > 1 || group.SizeOnPods || group.Resizable)
	if ranked {
		common.Leader = strings.ToLower(leader.Name)
		common.Gate = p.intent.LeaderReady && len(p.w.Fields.LeaderReady) == 0 && !leader.WaitsForPeers && p.w.OwnBackend() == ""
	}
	if ranked || peers.NeedNames(p.w, group, p.intent) {
		common.Address = peers.Address(p.w, group)
	}
	if common.Address == plan.AddressService && !p.firstFormat() && !p.needsService(group) {
		common.Address = ""
	}
	return common
}

// planSteering prepares a role's pods for being brought to a domain that holds their group.
func (p *planner) planSteering(rolePlan *plan.Plan, group *workload.Group) {
	if p.firstFormat() || !rolePlan.InOneDomain() {
		return
	}
	g := rolePlan.Gang
	rolePlan.StartsAlone = p.w.OwnBackend() == "" && (g == nil || g.LeaderFirst || g.MinAvailable == 1)
	if !rolePlan.StartsAlone && (g == nil || !gang.PlacingOf(gang.BackendNamed(g.Backend), "").NeedsMarkers) {
		return
	}
	if p.defaults.Pod.PriorityClassName != "" || slices.ContainsFunc(group.Roles, func(role *workload.Role) bool { return role.Template.Spec.PriorityClassName != "" }) {
		rolePlan.Preempts = &plan.Preempts{Confined: p.confined}
	}
}

// needsService says whether a group's pods work together, or call their leader. A Service counts toward
// the namespace's quota, so shards that only have an index get none.
func (p *planner) needsService(group *workload.Group) bool {
	if peers.Needed(p.w, group, p.intent) || ptr.Deref(p.intent.Gang, false) {
		return true
	}
	containers := append(slices.Clone(p.defaults.Pod.InitContainers), corev1.Container{Env: p.defaults.Container.Env})
	for _, role := range group.Roles {
		containers = slices.Concat(containers, role.Template.Spec.InitContainers, role.Template.Spec.Containers)
	}
	return slices.ContainsFunc(containers, func(c corev1.Container) bool { return podspec.Mentions(&c, api.EnvLeaderAddress) })
}

func setsVariables(p *plan.Plan) bool {
	return p.Leader != "" || p.TPU != nil || p.Framework != nil || len(p.Pod.Env) > 0 || p.Pod.DownwardEnv
}

// firstFormat says that the workload was born with plans of version 1, and keeps what those decided.
func (p *planner) firstFormat() bool {
	return p.version == 1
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

// leaveToScheduler names the scheduler in a template, and the queue where its own grouper reads it.
func (p *planner) leaveToScheduler(role *workload.Role, shared *plan.Gang) {
	if p.joinGang(role, shared) == nil || shared.Queue == "" {
		return
	}
	keys, metadata := gang.BackendNamed(shared.Backend).Queues().ForPod(shared.Queue), role.TemplatePath.Child("metadata")
	fill := func(path *workload.Path, entries map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			p.fill(change{path: path.Key(key), value: jsondoc.Marshal(entries[key])})
		}
	}
	fill(metadata.Child("labels"), keys.Labels)
	fill(metadata.Child("annotations"), keys.Annotations)
}
