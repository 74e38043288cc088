package fit

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// Gang is the pods that a gang waits for or, where its groups may take turns, one of those groups.
type Gang struct {
	// Noun is what messages call it.
	Noun    string
	PodSets []PodSet
	// Imposed says that the pods wait for each other though nobody asked for that.
	Imposed bool
	// minimum is how many of the pods are enough. Any may be the ones that wait.
	minimum float64
}

// PodSet is the pods of one role in a gang.
type PodSet struct {
	*Role
	// groups is how many replicas of the role's group take part.
	groups float64
}

func (s PodSet) pods() float64 {
	return min(float64(s.Source.Pods)*s.groups, float64(s.Source.Least()))
}

func (r *Result) addGang(predicted *predict.Gang) {
	w, gangs := r.workload, []Gang{{Noun: "gang", Imposed: !gang.Asked(r.workload.Workload, r.workload.Intent)}}
	for _, set := range predicted.PodSets {
		role, last := r.byRole[set.Role], &gangs[len(gangs)-1]
		switch {
		case role == nil || !set.Counted:
		case predicted.Plan != nil && !role.assigned:
			gangs[0].PodSets = append(gangs[0].PodSets, PodSet{role, float64(set.Groups)})
		// The other groups may take turns, or do not compete for nodes.
		case len(gangs) > 1 && last.PodSets[0].Source.Group == set.Role.Group:
			last.PodSets = append(last.PodSets, PodSet{role, 1})
		default:
			gangs = append(gangs, Gang{Noun: "group", PodSets: []PodSet{{role, 1}}})
		}
	}
	enough := cmp.Or(float64(predicted.Enough), math.Inf(1))
	// Kueue may shrink the workload before it starts, and the gang follows.
	if least, err := strconv.Atoi(w.Run.Annotations[kueue.MinParallelismAnnotation]); err == nil {
		enough = max(min(enough, float64(least)), 1)
	}
	for _, g := range gangs {
		if g.minimum = min(g.size(), enough); g.minimum > 0 {
			r.Gangs = append(r.Gangs, g)
		}
	}
}

func (g Gang) size() (pods float64) {
	for _, set := range g.PodSets {
		pods += set.pods()
	}
	return pods
}

// least returns the smallest sum of a weight over enough of the pods.
func (g Gang) least(weight func(*Role) float64) float64 {
	type weighed struct{ pods, weight float64 }
	sets := make([]weighed, len(g.PodSets))
	for i, set := range g.PodSets {
		sets[i] = weighed{set.pods(), weight(set.Role)}
	}
	slices.SortFunc(sets, func(a, b weighed) int { return cmp.Compare(a.weight, b.weight) })
	sum, wanted := 0.0, g.minimum
	for _, set := range sets {
		taken := min(set.pods, wanted)
		sum, wanted = sum+taken*set.weight, wanted-taken
	}
	return sum
}

// LargestFirst returns the sets with the most pods. Each is compared with all others, so there are few.
func (g Gang) LargestFirst() []PodSet {
	const most = 16
	sets := slices.Clone(g.PodSets)
	slices.SortStableFunc(sets, func(a, b PodSet) int { return cmp.Compare(b.pods(), a.pods()) })
	return sets[:min(len(sets), most)]
}

// stranded says that some pod has no node at all, which is the better thing to report.
func (g Gang) stranded() bool {
	return slices.ContainsFunc(g.PodSets, func(set PodSet) bool { return set.Open.None() })
}

// Need is a need that is measured in pods of one role.
type Need struct {
	nodes.Need
	Role *workload.Role
}

// needs returns conditions that every placement of the gang meets. Packing pods of several sizes is
// a hard problem, so they may all hold where no placement exists, but none fails where one does.
func (g Gang) needs() (needs []Need) {
	for _, set := range g.LargestFirst() {
		own := set.pods() - (g.size() - g.minimum)
		if own > 0 {
			needs = append(needs, Need{set.Need(own), set.Source})
		}
		for _, name := range set.Size.Names() {
			if pods := g.least(set.displacedBy(name)); pods > max(own, 0) {
				needs = append(needs, Need{nodes.Need{Pods: pods, Size: nodes.Amounts{name: set.Size[name]}, Among: set.Open}, set.Source})
			}
		}
	}
	return needs
}

// displacedBy returns how many pods like p another pod is sure to take the place of, going by one resource.
func (p *Role) displacedBy(name corev1.ResourceName) func(*Role) float64 {
	return func(other *Role) float64 {
		if other.Open.DifferenceCardinality(p.Open) > 0 {
			return 0
		}
		return math.Floor(other.Size[name] / p.Size[name])
	}
}

// Shortfall returns the need of a gang that the nodes miss by the most pods, and their room for it.
func (r *Result) Shortfall(g Gang) (worst Need, room float64, short bool) {
	if g.stranded() {
		return worst, 0, false
	}
	for _, need := range g.needs() {
		if held := r.Nodes.Room(need.Need); need.Pods-held > worst.Pods-room {
			worst, room, short = need, held, true
		}
	}
	return worst, room, short
}
