package fit

import (
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts/nodes"
)

// everyone is the priority from which all pods count.
const everyone = math.MinInt32

// Occupancy is a cluster's nodes with the pods that are on them now.
type Occupancy struct {
	nodes       *nodes.Summary
	fromDrivers []corev1.ResourceName
	onNode      [][]*Tenant
	// ofWorkload holds the pods with labels that really have their node.
	ofWorkload map[workloadName][]*Tenant
	// markers holds those on running pods, by label.
	markers map[string][]Marker
	// repelling holds the topology keys of all anti-affinities.
	repelling sets.Set[string]

	// free holds what is left of each node beside the pods from some priority up. It and partitions are filled on demand.
	free       map[int32][]nodes.Amounts
	partitions map[string]*nodes.Partition
}

type workloadName struct{ namespace, name string }

func (t *Tenant) workload() workloadName {
	return workloadName{t.Namespace, t.Labels[api.LabelWorkload]}
}

// NewOccupancy puts pods on nodes, of which there must be some. Drivers supply some resources in place of nodes.
func NewOccupancy(summary *nodes.Summary, tenants []*Tenant, fromDrivers []corev1.ResourceName) *Occupancy {
	o := &Occupancy{
		nodes: summary, fromDrivers: fromDrivers, onNode: make([][]*Tenant, summary.Len()), ofWorkload: map[workloadName][]*Tenant{},
		markers: map[string][]Marker{}, repelling: sets.New[string](), free: map[int32][]nodes.Amounts{}, partitions: map[string]*nodes.Partition{},
	}
	for _, t := range tenants {
		if o.Reserve(t, t.Node); t.Labels != nil {
			o.ofWorkload[t.workload()] = append(o.ofWorkload[t.workload()], t)
		}
		for label, value := range t.Labels {
			if value == api.WithVictim && strings.HasPrefix(label, api.LabelWithPrefix) {
				o.markers[label] = append(o.markers[label], Marker{t, label})
			}
		}
	}
	return o
}

// Reserve counts a pod as being on a node.
func (o *Occupancy) Reserve(t *Tenant, node string) {
	if i, found := o.nodes.Find(node); found {
		o.add(t, i)
	}
}

// On returns the pods on a node.
func (o *Occupancy) On(node string) []*Tenant {
	if i, found := o.nodes.Find(node); found {
		return o.onNode[i]
	}
	return nil
}

// Open returns the names of the nodes that would take any of the pods when empty.
func (o *Occupancy) Open(pods []*Applicant) (names []string) {
	open := o.nodes.None()
	for _, u := range o.unitsOf(pods) {
		for _, c := range u.classes {
			open.InPlaceUnion(c.need.Among)
		}
	}
	for node := range open.EachSet() {
		names = append(names, o.nodes.Name(nodes.Index(node)))
	}
	return names
}

func (o *Occupancy) add(t *Tenant, node nodes.Index) {
	o.onNode[node] = append(o.onNode[node], t)
	for _, term := range t.repels {
		o.repelling.Insert(term.key)
	}
	o.charge(t, node, 1)
}

// removeLast undoes the latest add on a node.
func (o *Occupancy) removeLast(node nodes.Index) {
	last := len(o.onNode[node]) - 1
	o.charge(o.onNode[node][last], node, -1)
	o.onNode[node] = slices.Delete(o.onNode[node], last, last+1)
}

func (o *Occupancy) charge(t *Tenant, node nodes.Index, sign float64) {
	for from, free := range o.free {
		if free[node] != nil && t.Priority >= from {
			subtract(free[node], t.size, sign)
		}
	}
}

func subtract(from, size nodes.Amounts, sign float64) {
	for name, amount := range size {
		from[name] -= sign * amount
	}
}

// freeOn returns what is left of a node beside its pods from some priority up.
func (o *Occupancy) freeOn(node nodes.Index, from int32) nodes.Amounts {
	if o.free[from] == nil {
		o.free[from] = make([]nodes.Amounts, o.nodes.Len())
	}
	free := o.free[from]
	if free[node] == nil {
		free[node] = maps.Clone(o.nodes.Allocatable(node))
		for _, t := range o.onNode[node] {
			if t.Priority >= from {
				subtract(free[node], t.size, 1)
			}
		}
	}
	return free[node]
}

// room returns how many pods of a need fit there.
func (o *Occupancy) room(need nodes.Need, node nodes.Index, from int32) int {
	if !need.Among.Test(uint(node)) {
		return 0
	}
	room := max(o.freeOn(node, from).Holds(need.Size), 0)
	if need.Alone {
		room = min(room, 1)
	}
	return int(min(room, math.MaxInt32))
}

// domain returns a node's value of a label and all nodes that share it. There are none if it lacks the label.
func (o *Occupancy) domain(key string, node nodes.Index) (Domain, []nodes.Index) {
	if o.partitions[key] == nil {
		o.partitions[key] = o.nodes.Partition(key)
	}
	value, members := o.partitions[key].Domain(node)
	return Domain{key, value}, members
}

// anchor returns the domain to which a bond ties a pod, if one of its peers has a node.
func (o *Occupancy) anchor(a *Applicant, bond term) (Domain, bool) {
	for _, peer := range o.ofWorkload[a.workload()] {
		if node, found := o.nodes.Find(peer.Node); found && bond.selects(peer) && peer.Labels[bond.marker] != api.WithVictim {
			if d, members := o.domain(bond.key, node); members != nil {
				return d, true
			}
		}
	}
	return Domain{}, false
}
