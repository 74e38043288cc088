package predict

import (
	"cmp"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// plenty is above any minimum, and far from overflowing.
const plenty = 1 << 40

// Gang is pods that are of no use until they run at the same time. Where each replica of a group is a gang of
// its own, one stands for all.
type Gang struct {
	PodSets []PodSet
	// Plan is nil where Muster makes no PodGroup for the pods.
	Plan *plan.Gang
	// Enough is how many pods the gang can start with: what the user asked for, or the lower end of an elastic
	// range. Zero means all. It may be above the pods that there are.
	Enough int64
}

// PodSet is the pods of one role in a gang.
type PodSet struct {
	Role *workload.Role
	// Groups is how many replicas of the role's group take part.
	Groups int64
	// Counted says that the gang waits for the pods. It does not for those that come late, or that it does not schedule.
	Counted bool
}

// Pods returns the size of the set, less those that an autoscaler may take away.
func (s PodSet) Pods() int64 {
	return min(s.Role.Pods*s.Groups, s.Role.Least(), plenty)
}

func (w *Workload) gangs() []*Gang {
	var gangs []*Gang
	stages := map[string]*Gang{}
	for _, group := range w.Groups {
		planned, wanted := w.PlannedGang(group.Roles...), gang.WantedOf(w.Workload, group, w.Intent)
		if planned == nil && !wanted {
			continue
		}
		stage, replicas := cmp.Or(planned, &plan.Gang{Stage: group.Stage}).Stage, group.Count
		if !group.SharesStage {
			replicas = min(replicas, 1)
			delete(stages, stage)
		}
		if stages[stage] == nil {
			stages[stage] = &Gang{}
			gangs = append(gangs, stages[stage])
		}
		g := stages[stage]
		g.Plan = cmp.Or(g.Plan, planned)
		for _, role := range group.Roles {
			g.PodSets = append(g.PodSets, PodSet{Role: role, Groups: replicas})
		}
	}
	for _, g := range gangs {
		w.size(g)
	}
	return gangs
}

func (w *Workload) size(g *Gang) {
	g.Enough = gang.Minimum(w.Workload, cmp.Or(g.Plan, &plan.Gang{MinAvailable: w.Intent.MinAvailable}).MinAvailable)
	for i := range g.PodSets {
		set := &g.PodSets[i]
		set.Counted = !set.Role.Late
		if own := w.PlannedGang(set.Role); g.Plan != nil {
			// An earlier release made gangs of shards too.
			set.Counted = set.Counted && own != nil && !own.Uncounted && (g.Enough == 1 || !gang.Shards(w.Workload, set.Role.Group, w.Intent))
		}
	}
}

// Size returns how many pods the gang has, counted or not.
func (g *Gang) Size() (pods int64) {
	for _, set := range g.PodSets {
		pods += set.Pods()
	}
	return pods
}

// Backend returns the scheduler of the workload's gangs and the settings that they share, or nil if it gets none.
func (w *Workload) Backend() (gang.Backend, *plan.Gang) {
	if planned := w.PlannedGang(w.Roles...); planned != nil {
		return gang.BackendNamed(planned.Backend), planned
	}
	return nil, nil
}

// PlannedGang returns the gang settings of the first of the roles whose plan has any, or nil.
func (w *Workload) PlannedGang(roles ...*workload.Role) *plan.Gang {
	for _, role := range roles {
		if p := w.Plan(role); p != nil && p.Gang != nil {
			return p.Gang
		}
	}
	return nil
}
