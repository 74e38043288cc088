package fit

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts/nodes"
)

// Waiver is a label that takes a pod out of another group's anti-affinity. Two groups can be in one
// domain only if the pods of both have the other's.
type Waiver struct {
	Pod   *Tenant
	Label string
}

// rivalry is one term that keeps a waiting pod out of a rival's domain. Either of the two may have the term.
type rivalry struct {
	term
	rival *Tenant
	node  nodes.Index
	// own says that the waiting pod has it.
	own bool
}

// domainsOf returns a node's domains by all keys on which a pod and any other might repel each other.
func (s *search) domainsOf(a *Applicant, node nodes.Index) iter.Seq2[Domain, []nodes.Index] {
	keys := s.repelling.Clone()
	for _, t := range a.repels {
		keys.Insert(t.key)
	}
	return func(yield func(Domain, []nodes.Index) bool) {
		for key := range keys {
			if d, members := s.domain(key, node); members != nil && !yield(d, members) {
				return
			}
		}
	}
}

func (s *search) rivalries(a *Applicant, key string, members []nodes.Index) (all []rivalry) {
	for _, node := range members {
		for _, other := range s.onNode[node] {
			for _, t := range a.repels {
				if t.key == key && t.selects(other) {
					all = append(all, rivalry{t, other, node, true})
				}
			}
			for _, t := range other.repels {
				if t.key == key && t.selects(a.Tenant) {
					all = append(all, rivalry{t, other, node, false})
				}
			}
		}
	}
	return all
}

// bars says whether an anti-affinity keeps a class off a node. Known holds the answers so far.
func (s *search) bars(c *class, node nodes.Index, known map[Domain]bool) bool {
	for d, members := range s.domainsOf(c.pods[0], node) {
		barred, found := known[d]
		if !found {
			barred = slices.ContainsFunc(s.rivalries(c.pods[0], d.Key, members), func(r rivalry) bool {
				return r.rival.Priority >= s.stayFrom(c) || s.needsWaiver(r) && (r.waiver == "" || !r.rival.Labels.Has(api.LabelManaged))
			})
			known[d] = barred
		}
		if barred {
			return true
		}
	}
	return false
}

func (s *search) needsWaiver(r rivalry) bool {
	return s.Evict == EvictOnNode && r.key != corev1.LabelHostname
}

// waive adds the waivers that a unit needs for its seats, which start at first. It refuses where the unit would
// move in beside another group and leave that whole, which is what both have asked not to happen.
func (s *search) waive(u *unit, among []nodes.Index, first int) bool {
	if s.Evict != EvictOnNode {
		return true
	}
	waivers, rivals := sets.New[Waiver](), map[string]map[*Tenant]nodes.Index{}
	for _, c := range u.classes {
		for _, r := range s.rivalriesAt(c, s.seats[first:]) {
			if r.own {
				waivers.Insert(Waiver{r.rival, r.waiver})
			} else if !waivers.Has(Waiver{c.pods[0].Tenant, r.waiver}) {
				for _, a := range c.pods {
					waivers.Insert(Waiver{a.Tenant, r.waiver})
				}
			}
			group := r.rival.Labels[api.LabelGroup]
			if rivals[group] == nil {
				rivals[group] = map[*Tenant]nodes.Index{}
			}
			rivals[group][r.rival] = r.node
		}
	}
	all := waivers.UnsortedList()
	// A unit that has begun to move in must be able to finish, though its rival's pods are fewer by now.
	begun := slices.ContainsFunc(u.bonds, func(bond term) bool { return s.anchored[bond.id] != Domain{} }) ||
		!slices.ContainsFunc(all, func(w Waiver) bool { return !w.Pod.Labels.Has(w.Label) })
	if !begun && s.sparesAny(u, among, first, rivals) {
		return false
	}
	s.waivers = append(s.waivers, all...)
	return true
}

// rivalriesAt returns those that need a waiver, in the domains in which a class has seats.
func (s *search) rivalriesAt(c *class, seats []seat) (all []rivalry) {
	seen, own := sets.New[Domain](), sets.New(c.pods...)
	for _, seat := range seats {
		if !own.Has(seat.pod) {
			continue
		}
		for d, members := range s.domainsOf(seat.pod, seat.node) {
			if !seen.Has(d) {
				seen.Insert(d)
				all = append(all, s.rivalries(seat.pod, d.Key, members)...)
			}
		}
	}
	return slices.DeleteFunc(all, func(r rivalry) bool { return !s.needsWaiver(r) || r.waiver == "" })
}

// sparesAny says whether a unit would also fit if one of the groups lost no pod. It leaves the unit seated as it was.
func (s *search) sparesAny(u *unit, among []nodes.Index, first int, groups map[string]map[*Tenant]nodes.Index) (spares bool) {
	s.unseat(first)
	for _, pods := range groups {
		for t, node := range pods {
			s.stay(t, node, 1)
		}
		spares = spares || s.seat(u, among)
		s.unseat(first)
		for t, node := range pods {
			s.stay(t, node, -1)
		}
	}
	return !s.seat(u, among) || spares
}

// stay charges a pod also where it would count as evicted, or undoes that.
func (s *search) stay(t *Tenant, node nodes.Index, sign float64) {
	for from := range s.free {
		if t.Priority < from {
			subtract(s.freeOn(node, from), t.size, sign)
		}
	}
}
