package reconciler

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/gang"
)

// refusedGangs returns the gangs that have their members, and that a scheduler which misses free room has refused.
func (obs *observed) refusedGangs() map[objectID]gangPodCounts {
	ids := sets.New[objectID]()
	for _, p := range obs.members {
		if p.refused && p.live() && p.gang != "" && gang.BackendNamed(p.plan.Gang.Backend).Traits().MissesRoom {
			ids.Insert(objectID{podGroups[obs.backend(p.plan.Gang.Backend)], p.gang})
		}
	}
	if len(ids) == 0 {
		return nil
	}
	refused, present := map[objectID]gangPodCounts{}, obs.podCountsByGang()
	for id := range ids {
		if o, pods := obs.existing[id], present[id.name]; o != nil && pods.bound+pods.waiting >= int64(o.gang.Min) {
			refused[id] = pods
		}
	}
	return refused
}
