package validation

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
)

// cohort is pods that are of no use until they run at the same time: a gang, or a group.
type cohort struct {
	// noun is what messages call it.
	noun  string
	parts []cohortPart
	// minimum is how many of the pods are enough. Any may be the ones that wait.
	minimum float64
	// wayOut ends a message that the pods do not fit. It is set for a gang that nobody asked for.
	wayOut string
}

type cohortPart struct {
	*prospect
	// groups is how many of the role's groups take part.
	groups float64
}

func (p cohortPart) pods() float64 {
	return float64(p.role.Pods) * p.groups
}

// cohorts divides the pods that must run together. Of equal cohorts it returns one.
func (o *outlook) cohorts(s *subject) []cohort {
	var cohorts []cohort
	stages := map[string]int{}
	for _, group := range s.Groups {
		parts := o.partsOf(s, group)
		switch {
		case len(parts) == 0, !gang.WantedOf(s.Workload, group, s.intent):
		case !getsGang(s, group) || parts[0].assigned:
			// Such groups may take turns, or do not compete for nodes.
			cohorts = append(cohorts, cohort{noun: "group", parts: parts})
		case s.Kind.Gangs != workload.GangsByStage:
			cohorts = append(cohorts, cohort{noun: "gang", parts: parts})
		default:
			if _, found := stages[group.Stage]; !found {
				stages[group.Stage], cohorts = len(cohorts), append(cohorts, cohort{noun: "gang"})
			}
			stage := &cohorts[stages[group.Stage]]
			for _, part := range parts {
				stage.parts = append(stage.parts, cohortPart{part.prospect, float64(group.Count)})
			}
		}
	}
	enough := enoughPods(s)
	for i := range cohorts {
		cohorts[i].minimum = min(cohorts[i].size(), enough)
		if cohorts[i].noun == "gang" && !gang.Asked(s.Workload, s.intent) {
			cohorts[i].wayOut = "; if its pods can run apart, set " + gang.OptOut
		}
	}
	return cohorts
}

// partsOf returns the pods of one group, less those that may come only once the rest run.
func (o *outlook) partsOf(s *subject, group *workload.Group) []cohortPart {
	var parts []cohortPart
	for _, p := range o.byGroup[group] {
		if planned := plannedGang(s, p.role); !p.role.Late && (planned == nil || !planned.Uncounted) {
			parts = append(parts, cohortPart{p, 1})
		}
	}
	return parts
}

func getsGang(s *subject, group *workload.Group) bool {
	return slices.ContainsFunc(group.Roles, func(role *workload.Role) bool { return plannedGang(s, role) != nil })
}

// enoughPods returns the fewest pods that the user is willing to start with.
func enoughPods(s *subject) float64 {
	enough := cmp.Or(float64(gang.Minimum(s.Workload, s.intent.MinAvailable)), math.Inf(1))
	// Kueue may shrink the workload before it starts, and the gang follows.
	if least, err := strconv.Atoi(s.Run.Annotations[kueue.MinParallelismAnnotation]); err == nil {
		enough = min(enough, float64(least))
	}
	return max(enough, 1)
}

func (c cohort) size() float64 {
	var pods float64
	for _, part := range c.parts {
		pods += part.pods()
	}
	return pods
}

// least returns the smallest sum of a weight over enough of the pods.
func (c cohort) least(weight func(*prospect) float64) float64 {
	type weighed struct{ pods, weight float64 }
	parts := make([]weighed, len(c.parts))
	for i, part := range c.parts {
		parts[i] = weighed{part.pods(), weight(part.prospect)}
	}
	slices.SortFunc(parts, func(a, b weighed) int { return cmp.Compare(a.weight, b.weight) })
	sum, wanted := 0.0, c.minimum
	for _, part := range parts {
		taken := min(part.pods, wanted)
		sum, wanted = sum+taken*part.weight, wanted-taken
	}
	return sum
}

// largestFirst returns the roles with the most pods. Each is compared with all others, so there are few.
func (c cohort) largestFirst() []cohortPart {
	const most = 16
	parts := slices.Clone(c.parts)
	slices.SortStableFunc(parts, func(a, b cohortPart) int { return cmp.Compare(b.pods(), a.pods()) })
	return parts[:min(len(parts), most)]
}

// stranded says that some pod has no node at all, which is the better thing to report.
func (c cohort) stranded() bool {
	return slices.ContainsFunc(c.parts, func(part cohortPart) bool { return part.open.None() })
}

// roleNeed is a need that is measured in pods of one role.
type roleNeed struct {
	nodes.Need
	role *workload.Role
}

// needs returns conditions that every placement of the cohort meets. Packing pods of several sizes is
// a hard problem, so they may all hold where no placement exists, but none fails where one does.
func (c cohort) needs() []roleNeed {
	var needs []roleNeed
	for _, part := range c.largestFirst() {
		own := part.pods() - (c.size() - c.minimum)
		if own > 0 {
			needs = append(needs, roleNeed{nodes.Need{Pods: own, Size: part.size, Among: part.open, Alone: part.alone()}, part.role})
		}
		for _, name := range part.size.Names() {
			if pods := c.least(part.displacedBy(name)); pods > max(own, 0) {
				needs = append(needs, roleNeed{nodes.Need{Pods: pods, Size: nodes.Amounts{name: part.size[name]}, Among: part.open}, part.role})
			}
		}
	}
	return needs
}

// displacedBy returns how many pods like p another pod is sure to take the place of, going by one resource.
func (p *prospect) displacedBy(name corev1.ResourceName) func(*prospect) float64 {
	return func(other *prospect) float64 {
		if other.open.DifferenceCardinality(p.open) > 0 {
			return 0
		}
		return math.Floor(other.size[name] / p.size[name])
	}
}

// counted writes a number with its noun.
func counted[N uint | float64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatFloat(float64(n), 'f', 0, 64) + " " + noun
}
