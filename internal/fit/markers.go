package fit

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
)

// Marker is a label that has a waiting group's affinity take a running pod for one of its own. No other domain is
// then open to the group, so the scheduler preempts in that one.
type Marker struct {
	Pod   *Tenant
	Label string
}

func isMarker(r metav1.LabelSelectorRequirement) bool {
	return r.Operator == metav1.LabelSelectorOpExists && strings.HasPrefix(r.Key, api.LabelWithPrefix)
}

// AllMarkers returns those on running pods.
func (o *Occupancy) AllMarkers() []Marker {
	return slices.Concat(slices.Collect(maps.Values(o.markers))...)
}

// Markers returns those that running pods have for any of these.
func (o *Occupancy) Markers(pods []*Applicant) (markers []Marker) {
	var seen []string
	for _, a := range pods {
		for _, bond := range a.bonds {
			if !slices.Contains(seen, bond.marker) {
				seen = append(seen, bond.marker)
				markers = append(markers, o.markers[bond.marker]...)
			}
		}
	}
	return markers
}

// markers returns those that tie each unit which must evict to the domains of its seats.
func (s *search) markers() (markers []Marker) {
	seen := map[Marker]bool{}
	for _, seat := range s.seats {
		a := seat.pod
		// The scheduler counts only a pod that matches all terms.
		if s.Evict == EvictNone || !s.overfull(seat) || slices.ContainsFunc(a.bonds, func(bond term) bool { return bond.marker == "" }) ||
			!slices.ContainsFunc(a.bonds, func(bond term) bool { return s.chosen[bond.id] != Domain{} }) {
			continue
		}
		for _, t := range s.onNode[seat.node] {
			if t.Node == "" || t.Priority >= a.Priority || !t.Labels.Has(api.LabelManaged) ||
				slices.ContainsFunc(a.bonds, func(bond term) bool { return !bond.reaches(t) }) {
				continue
			}
			for _, bond := range a.bonds {
				if m := (Marker{t, bond.marker}); !seen[m] {
					seen[m], markers = true, append(markers, m)
				}
			}
		}
	}
	return markers
}

// overfull says that a seat's node has too little of something that the pod needs, unless others leave.
func (s *search) overfull(seat seat) bool {
	free := s.freeOn(seat.node, everyone)
	for name, amount := range seat.pod.size {
		if amount > 0 && free[name] < 0 {
			return true
		}
	}
	return false
}
