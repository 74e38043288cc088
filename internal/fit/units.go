package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts/nodes"
)

// unit is the pods that have the same bonds, and so lie in the same domains: a group, or one TPU slice.
type unit struct {
	bonds []term
	// classes has the one that is hardest to place first.
	classes []*class
	pods    int
}

// class is the pods of one role in a unit.
type class struct {
	pods []*Applicant
	need nodes.Need
}

func (a *Applicant) unitID() string {
	var id strings.Builder
	for _, bond := range a.bonds {
		id.WriteString(bond.id + "\n")
	}
	return id.String()
}

// unitsOf divides pods, and puts the units first that have the least choice.
func (o *Occupancy) unitsOf(pods []*Applicant) []*unit {
	var units []*unit
	byID, classes := map[string]*unit{}, map[[3]string]*class{}
	for _, a := range pods {
		id := a.unitID()
		if byID[id] == nil {
			byID[id] = &unit{bonds: a.bonds}
			units = append(units, byID[id])
		}
		u, alike := byID[id], [3]string{id, a.Labels[api.LabelRole], a.Labels[api.LabelGroup]}
		if classes[alike] == nil {
			p := Pod{Pod: a.pod, peerLabels: a.pod.Labels}
			p.place(a.requests, o.nodes, o.fromDrivers)
			classes[alike] = &class{need: p.Need(0)}
			u.classes = append(u.classes, classes[alike])
		}
		c := classes[alike]
		c.pods, c.need.Pods, u.pods = append(c.pods, a), c.need.Pods+1, u.pods+1
	}
	for _, u := range units {
		slices.SortStableFunc(u.classes, func(a, b *class) int { return cmp.Compare(o.nodes.Room(a.need), o.nodes.Room(b.need)) })
	}
	slices.SortStableFunc(units, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(len(b.bonds), len(a.bonds)), cmp.Compare(b.pods, a.pods))
	})
	return units
}

// open returns the nodes that would take any of the unit's pods when empty.
func (u *unit) open() []nodes.Index {
	open := u.classes[0].need.Among
	for _, c := range u.classes[1:] {
		open = open.Union(c.need.Among)
	}
	list := make([]nodes.Index, 0, open.Count())
	for node := range open.EachSet() {
		list = append(list, nodes.Index(node))
	}
	return list
}
