package fit

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
)

// Following returns so many pods like a, as members of the group of another. They need not exist yet, and have no UID.
func (a *Applicant) Following(first *Tenant, pods int) []*Applicant {
	tenant := Tenant{Namespace: first.Namespace, Priority: first.Priority, Labels: maps.Clone(first.Labels), repels: first.repels, size: a.size}
	for _, bond := range first.bonds {
		if slices.ContainsFunc(a.bonds, func(own term) bool { return own.key == bond.key }) {
			tenant.bonds = append(tenant.bonds, bond)
		}
	}
	if len(tenant.bonds) == 0 {
		return nil
	}
	tenant.Labels[api.LabelRole] = a.Labels[api.LabelRole]
	followers := make([]*Applicant, pods)
	for i := range followers {
		followers[i] = new(*a)
		followers[i].Tenant = new(tenant)
	}
	return followers
}

// PlaceAhead is Place for pods whose followers need room in the same domains. Only the former get seats.
func (o *Occupancy) PlaceAhead(r Request, followers []*Applicant) (Placement, bool) {
	if len(followers) > 0 {
		r.Pods = slices.Concat(r.Pods, followers)
		r.Needed = len(r.Pods)
	}
	placed, found := o.Place(r)
	placed.Seats = slices.DeleteFunc(placed.Seats, func(seat Seat) bool { return seat.Pod.UID == "" })
	placed.Waivers = slices.DeleteFunc(placed.Waivers, func(w Waiver) bool { return w.Pod.UID == "" })
	return placed, found
}

// PlaceToWait seats pods in domains that will hold their followers once other pods have ended.
func (o *Occupancy) PlaceToWait(r Request, followers []*Applicant) (Placement, bool) {
	empty, seen := NewOccupancy(o.nodes, nil, o.fromDrivers), sets.New[Domain]()
	whole := Request{Pods: r.Pods, Needed: r.Needed, Tried: map[Domain]int{}}
	maps.Copy(whole.Tried, r.Tried)
	for range mostRetreats {
		large, found := empty.PlaceAhead(whole, followers)
		if !found || seen.HasAll(large.Domains...) {
			break
		}
		r.within = large.chosen
		if placed, found := o.Place(r); found {
			placed.Domains = large.Domains
			return placed, true
		}
		for _, d := range large.Domains {
			seen.Insert(d)
			whole.Tried[d] += mostRetreats
		}
	}
	return Placement{}, false
}

// Expect reserves room for the followers of a pod that has a node or is about to, if its domains hold them.
func (o *Occupancy) Expect(first *Tenant, node string, followers []*Applicant) {
	at, found := o.nodes.Find(node)
	if !found {
		return
	}
	r := Request{Pods: followers, Needed: len(followers), within: map[string]Domain{}}
	for _, bond := range first.bonds {
		r.within[bond.id], _ = o.domain(bond.key, at)
	}
	placed, _ := o.Place(r)
	for _, seat := range placed.Seats {
		o.Reserve(seat.Pod.Tenant, seat.Node)
	}
}
