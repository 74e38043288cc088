package fit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/muster-dev/muster/internal/facts/nodes"
)

// mostRetreats bounds a search. Without a bound, ten slices would try every order of nine pools.
const mostRetreats = 64

// Domain is the nodes with one value of a label.
type Domain struct{ Key, Value string }

func (d Domain) String() string {
	return d.Key + "=" + d.Value
}

// Eviction says which pods of a lower priority make way.
type Eviction int

const (
	// EvictNone leaves all pods where they are.
	EvictNone Eviction = iota
	// EvictOnNode takes only those on the nodes that the pods get. An anti-affinity for the others needs a Waiver.
	EvictOnNode
	// EvictAnywhere takes all that are in the way.
	EvictAnywhere
)

// Request asks for nodes for pods that start together.
type Request struct {
	// Pods has those first that matter most. So many of them are Needed.
	Pods   []*Applicant
	Needed int
	Evict  Eviction
	// Tried counts the times that a domain was of no use. Others come first.
	Tried map[Domain]int
	// within holds the domains that are settled, by the id of a bond.
	within map[string]Domain
}

// Placement is one way to place a request's pods.
type Placement struct {
	Seats []Seat
	// Domains holds those that were a choice, since no peer had a node yet.
	Domains []Domain
	Waivers []Waiver
	Markers []Marker
	// chosen holds the domains by the id of a bond.
	chosen map[string]Domain
}

// Seat is the node of one pod.
type Seat struct {
	Pod  *Applicant
	Node string
	// Spare says that there is no room for the pod. The node only shows where its peers go.
	Spare bool
}

// Place looks for room for all pods of a request, or else for those that it needs, and reserves none. It follows
// resources, selectors, taints and the affinities among Muster's pods. A scheduler has more reasons to refuse a node.
func (o *Occupancy) Place(r Request) (Placement, bool) {
	if r.Needed < 1 || r.Needed > len(r.Pods) {
		return Placement{}, false
	}
	placed, found := o.search(r, r.Pods)
	if found || r.Needed == len(r.Pods) {
		return placed, found
	}
	if placed, found = o.search(r, r.Pods[:r.Needed]); !found {
		return placed, false
	}
	byUnit := map[string][]string{}
	for _, seat := range placed.Seats {
		byUnit[seat.Pod.unitID()] = append(byUnit[seat.Pod.unitID()], seat.Node)
	}
	for i, spare := range r.Pods[r.Needed:] {
		if taken := byUnit[spare.unitID()]; len(taken) > 0 {
			placed.Seats = append(placed.Seats, Seat{Pod: spare, Node: taken[i%len(taken)], Spare: true})
		}
	}
	return placed, true
}

// search places one unit after the other, and takes a choice back where a later unit then finds no room.
type search struct {
	*Occupancy
	Request
	// anchored and chosen hold the domain of each bond, by its id.
	anchored, chosen map[string]Domain
	seats            []seat
	waivers          []Waiver
	retreats         int
}

type seat struct {
	pod  *Applicant
	node nodes.Index
}

func (o *Occupancy) search(r Request, pods []*Applicant) (placed Placement, found bool) {
	s := &search{Occupancy: o, Request: r, anchored: map[string]Domain{}, chosen: map[string]Domain{}}
	maps.Copy(s.anchored, r.within)
	units := o.unitsOf(pods)
	for _, u := range units {
		for _, bond := range u.bonds {
			if d, found := o.anchor(u.classes[0].pods[0], bond); found {
				s.anchored[bond.id] = d
			}
		}
	}
	if !s.place(units) {
		return placed, false
	}
	for _, seat := range s.seats {
		placed.Seats = append(placed.Seats, Seat{Pod: seat.pod, Node: o.nodes.Name(seat.node)})
	}
	placed.Domains = slices.Compact(slices.SortedFunc(maps.Values(s.chosen), func(a, b Domain) int { return cmp.Compare(a.String(), b.String()) }))
	placed.Waivers, placed.Markers, placed.chosen = s.waivers, s.markers(), s.chosen
	s.unseat(0)
	return placed, true
}

func (s *search) place(units []*unit) bool {
	return len(units) == 0 || s.narrow(units, units[0].bonds, units[0].open())
}

// narrow picks a domain for each bond of the first unit, seats that unit there, and goes on with the others.
func (s *search) narrow(units []*unit, bonds []term, among []nodes.Index) bool {
	if len(bonds) == 0 {
		return s.settle(units, among)
	}
	bond, parts := bonds[0], s.split(bonds[0].key, among)
	if d := cmp.Or(s.anchored[bond.id], s.chosen[bond.id]); d != (Domain{}) {
		return s.narrow(units, bonds[1:], parts[d])
	}
	for _, d := range s.candidates(units[0], parts) {
		if s.chosen[bond.id] = d; s.narrow(units, bonds[1:], parts[d]) {
			return true
		}
		if s.retreats > mostRetreats {
			break
		}
	}
	delete(s.chosen, bond.id)
	return false
}

func (s *search) settle(units []*unit, among []nodes.Index) bool {
	u, seats, waivers := units[0], len(s.seats), len(s.waivers)
	if s.seat(u, among) && s.waive(u, among, seats) {
		if s.place(units[1:]) {
			return true
		}
		s.retreats++
	}
	s.unseat(seats)
	s.waivers = s.waivers[:waivers]
	return false
}

func (s *search) split(key string, among []nodes.Index) map[Domain][]nodes.Index {
	parts := map[Domain][]nodes.Index{}
	for _, node := range among {
		if d, members := s.domain(key, node); members != nil {
			parts[d] = append(parts[d], node)
		}
	}
	return parts
}

// candidates returns the domains that may hold a unit. Those come first that were tried least, then those that cost
// the least eviction, then the tightest, which leaves the large ones to large groups.
func (s *search) candidates(u *unit, parts map[Domain][]nodes.Index) []Domain {
	type rating struct {
		victim int64
		room   int
	}
	c, ratings := u.classes[0], map[Domain]rating{}
	for d, among := range parts {
		if room := s.roomAmong(c, among, everyone); room >= len(c.pods) {
			ratings[d] = rating{everyone - 1, room}
		} else if room = s.roomAmong(c, among, s.stayFrom(c)); room >= len(c.pods) {
			ratings[d] = rating{s.highestVictim(c, among), room}
		}
	}
	return slices.SortedFunc(maps.Keys(ratings), func(a, b Domain) int {
		return cmp.Or(cmp.Compare(s.Tried[a], s.Tried[b]), cmp.Compare(ratings[a].victim, ratings[b].victim),
			cmp.Compare(ratings[a].room, ratings[b].room), cmp.Compare(a.Value, b.Value))
	})
}

func (s *search) roomAmong(c *class, among []nodes.Index, from int32) (room int) {
	for _, node := range among {
		room += s.room(c.need, node, from)
	}
	return room
}

// stayFrom returns the lowest priority that a class does not evict.
func (s *search) stayFrom(c *class) int32 {
	if s.Evict == EvictNone || !c.pods[0].MayPreempt {
		return everyone
	}
	return c.pods[0].Priority
}

func (s *search) highestVictim(c *class, among []nodes.Index) int64 {
	highest := int32(everyone)
	for _, node := range among {
		for _, t := range s.onNode[node] {
			if t.Priority < s.stayFrom(c) {
				highest = max(highest, t.Priority)
			}
		}
	}
	return int64(highest)
}

// seat gives a unit's pods nodes, with free room before what others must leave. On failure some may keep theirs.
func (s *search) seat(u *unit, among []nodes.Index) bool {
	for _, c := range u.classes {
		left, barred, taken := c.pods, map[Domain]bool{}, map[nodes.Index]bool{}
		for _, from := range slices.Compact([]int32{everyone, s.stayFrom(c)}) {
			for _, node := range among {
				pods := min(s.room(c.need, node, from), len(left))
				if pods == 0 || c.need.Alone && taken[node] || s.bars(c, node, barred) {
					continue
				}
				for _, a := range left[:pods] {
					s.add(a.Tenant, node)
					s.seats = append(s.seats, seat{a, node})
				}
				left, taken[node] = left[pods:], true
			}
		}
		if len(left) > 0 {
			return false
		}
	}
	return true
}

// unseat takes back all seats but the first so many.
func (s *search) unseat(keep int) {
	for _, seat := range slices.Backward(s.seats[keep:]) {
		s.removeLast(seat.node)
	}
	s.seats = s.seats[:keep]
}
