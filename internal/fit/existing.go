package fit

import (
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/workload"
)

// Alike is a number of existing pods, with one that stands for all.
type Alike struct {
	*Pod
	Pods int64
}

// ShortfallOf is Result.Shortfall for existing pods, of which a minimum must run at once. It also returns the
// place of the set in whose pods the need is measured.
func ShortfallOf(summary *nodes.Summary, sets []Alike, minimum int64) (set int, need, room float64, short bool) {
	g, places := Gang{}, map[*workload.Role]int{}
	for i, alike := range sets {
		source := &workload.Role{Pods: alike.Pods, Group: &workload.Group{Count: 1}}
		g.PodSets, places[source] = append(g.PodSets, PodSet{&Role{Pod: *alike.Pod, Source: source}, 1}), i
	}
	g.minimum = min(g.size(), float64(minimum))
	worst, room, short := (&Result{Nodes: summary}).Shortfall(g)
	return places[worst.Role], worst.Pods, room, short
}
