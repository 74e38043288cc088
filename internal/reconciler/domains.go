package reconciler

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/steering"
)

// waiting says that the scheduler may place the pod.
func (p *pod) waiting() bool {
	return p.live() && p.node == "" && !p.gated && !p.held
}

// steeredGangs returns the gangs that need the steerer. Pods that wait for no others go by their groups.
func (p *pass) steeredGangs(obs *observed) (gangs []steering.Gang) {
	choosing := p.first.choosing
	if len(choosing) == 0 && !slices.ContainsFunc(obs.members, func(m *pod) bool { return m.waiting() && (m.refused || m.steered) }) ||
		!slices.ContainsFunc(obs.members, func(m *pod) bool { return m.bonded }) {
		return nil
	}
	type together struct {
		podGroup *object
		group    string
	}
	byGang := map[together][]*pod{}
	for _, m := range obs.members {
		switch podGroup := obs.podGroupOf(m); {
		case !m.live():
		case podGroup != nil && podGroup.gang.Min > 1:
			byGang[together{podGroup: podGroup}] = append(byGang[together{podGroup: podGroup}], m)
		case podGroup != nil || m.gang == "":
			at := together{group: m.plan.Group(m.Namespace, m.member)}
			byGang[at] = append(byGang[at], m)
		}
	}
	for at, pods := range byGang {
		if g, needed := obs.steeredGang(at.podGroup, at.group, pods, choosing); needed {
			g.Tell = p.teller(pods[0].Name)
			gangs = append(gangs, g)
		}
	}
	return gangs
}

func (obs *observed) podGroupOf(p *pod) *object {
	if p.gang == "" {
		return nil
	}
	return obs.existing[objectID{podGroups[obs.backend(p.plan.Gang.Backend)], p.gang}]
}

// steeredGang describes the live pods of a PodGroup or, if that is nil, of a group.
func (obs *observed) steeredGang(podGroup *object, group string, pods []*pod, choosing sets.Set[types.UID]) (g steering.Gang, needed bool) {
	g = steering.Gang{Namespace: obs.owner.Namespace, Name: group}
	var placed int
	var bonded, refused, steered bool
	lowest := obs.defaults.LowestPriority()
	for _, p := range pods {
		if p.waiting() || choosing.Has(p.UID) {
			g.Held = g.Held || p.held
			g.Pods, g.Outranks = append(g.Pods, p.UID), g.Outranks || p.priority > lowest
			bonded, refused, steered = bonded || p.bonded, refused || p.refused, steered || p.steered
		} else if p.node != "" {
			placed++
		}
	}
	g.Started, g.Needed = placed > 0, len(g.Pods)
	if own := obs.podGroupOf(pods[0]); own != nil {
		g.Queued = own.queued
	}
	if podGroup != nil {
		g.Name, g.Backend, g.Confined = podGroup.Name, obs.backend(pods[0].plan.Gang.Backend), podGroup.confined
		if short := int(podGroup.gang.Min) - placed; short > 0 && (!g.Started || short < g.Needed) {
			g.Needed = short
		}
	}
	return g, steered || (g.Held || bonded && refused && !g.Queued) && g.Needed <= len(g.Pods)
}

// teller puts Events about a gang on the workload, also after the pass.
func (p *pass) teller(firstPod string) func(eventType, reason, note string) {
	later, related := &pass{reconciler: p.reconciler, key: p.key, owner: p.owner}, p.refer(podKind.GroupVersionKind, firstPod)
	return func(eventType, reason, note string) { later.announce(related, eventType, reason, updating.verb, note) }
}

// bornConstraint returns the topology constraint of a gang that lies in one domain, for a scheduler whose
// PodGroups can have one only from their creation.
func bornConstraint(w *predict.Workload, g *predict.Gang) json.RawMessage {
	if g.Plan == nil || w.Status.Finished() || w.SubgroupSize > 0 {
		return nil
	}
	encode := gang.PlacingOf(gang.BackendNamed(g.Plan.Backend), "").ConstraintAtCreation
	if encode == nil {
		return nil
	}
	var pods []*fit.Applicant
	for _, set := range g.PodSets {
		// The groups of an earlier revision may have another topology.
		if set.Groups > 1 || set.Role.Group.SizeOnPods && w.Meta.Generation > 1 {
			return nil
		}
		pods = append(pods, fit.NewApplicant(w.FinalPod(set.Role).Pod))
	}
	if key, shared := fit.SharedKey(pods); shared {
		return encode(key)
	}
	return nil
}
