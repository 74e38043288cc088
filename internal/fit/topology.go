package fit

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// TopologyConstraint keeps some of a group's pods within one value of a node label.
type TopologyConstraint struct {
	Key     string
	Path    *workload.Path
	PodSets []PodSet
	// most is how many of the pods share a value, where they are divided among several. Zero means all.
	most int64
	// exclusive says that no other such group shares the value.
	exclusive bool
}

// TopologyConstraints returns what Muster, the kind's controller and Kueue ask of one group's placement.
func (r *Result) TopologyConstraints(group *workload.Group) []TopologyConstraint {
	var sets []PodSet
	for _, role := range group.Roles {
		if planned := r.workload.PlannedGang(role); r.byRole[role] != nil && !role.Late && (planned == nil || !planned.Uncounted) {
			sets = append(sets, PodSet{r.byRole[role], 1})
		}
	}
	if len(sets) == 0 {
		return nil
	}
	w := r.workload
	planned := cmp.Or(w.Plan(sets[0].Source), &plan.Plan{})
	var all []TopologyConstraint
	if key := planned.ExclusiveTopology; key != "" {
		all = append(all, TopologyConstraint{Key: key, Path: w.AnnotationPath(api.AnnotationExclusiveTopology), PodSets: sets, exclusive: true})
	}
	if key := planned.SameTopology; key != "" {
		all = append(all, TopologyConstraint{Key: key, Path: w.AnnotationPath(api.AnnotationSameTopology), PodSets: sets})
	}
	if key := group.OwnPlacement; key != "" && !sets[0].assigned {
		all = append(all, TopologyConstraint{Key: key, Path: workload.NewPath("metadata", "annotations"), PodSets: sets, exclusive: true, most: w.SubgroupSize})
	}
	for i, set := range sets {
		if key := set.Source.Template.Annotations[kueue.RequiredTopologyAnnotation]; key != "" {
			path := set.Source.TemplatePath.Child("metadata", "annotations").Key(kueue.RequiredTopologyAnnotation)
			all = append(all, TopologyConstraint{Key: key, Path: path, PodSets: sets[i : i+1]})
		}
	}
	return append(all, r.sliceConstraints(sets)...)
}

// sliceConstraints keeps each multi-host TPU slice on a node pool of its own, where Muster does.
func (r *Result) sliceConstraints(sets []PodSet) (all []TopologyConstraint) {
	bySlice := map[string]int{}
	for _, set := range sets {
		p := r.workload.Plan(set.Source)
		if p == nil || p.TPU == nil || !p.TPU.Exclusive {
			continue
		}
		if _, found := bySlice[p.TPU.Slice]; !found {
			bySlice[p.TPU.Slice] = len(all)
			all = append(all, TopologyConstraint{Key: tpu.NodePoolLabel, Path: set.SpecPath(), exclusive: true, most: p.TPU.Hosts})
		}
		slice := &all[bySlice[p.TPU.Slice]]
		slice.PodSets = append(slice.PodSets, set)
	}
	return all
}

// Crowding is a number of groups with the same constraint, for which the domains are too small or too few.
type Crowding struct {
	TopologyConstraint
	Groups float64
	// Pods is set where the domains are too small: a group needs so many, and the largest has Room for fewer.
	// Otherwise Room counts the groups that all domains hold.
	Pods, Room float64
}

// Crowdings returns those of a gang. There are none where the cluster as a whole is too small.
func (r *Result) Crowdings(g Gang) []Crowding {
	if _, _, short := r.Shortfall(g); short || g.stranded() {
		return nil
	}
	var all []Crowding
	for i, set := range g.PodSets {
		if i > 0 && g.PodSets[i-1].Source.Group == set.Source.Group {
			continue
		}
		keys := sets.New[string]()
		for _, constraint := range r.TopologyConstraints(set.Source.Group) {
			switch j := slices.IndexFunc(all, constraint.resembles); {
			case keys.Has(constraint.Key): // Two constraints of one group bind the same pods, which must not count twice.
			case j >= 0:
				all[j].Groups += set.groups
			default:
				all = append(all, Crowding{TopologyConstraint: constraint, Groups: set.groups})
			}
			keys.Insert(constraint.Key)
		}
	}
	var crowded []Crowding
	for _, c := range all {
		if r.measure(&c, g) {
			crowded = append(crowded, c)
		}
	}
	return crowded
}

func (c TopologyConstraint) resembles(other Crowding) bool {
	return c.Key == other.Key && c.exclusive == other.exclusive && c.most == other.most &&
		slices.EqualFunc(c.PodSets, other.PodSets, func(a, b PodSet) bool {
			// Pods that repel their own peers may still share a node with those of another role.
			return a.Source.Pods == b.Source.Pods && maps.Equal(a.Size, b.Size) && a.Open.Equal(b.Open) && !a.alone() && !b.alone()
		})
}

// measure fills in the room that the domains have, and says whether it is too little.
func (r *Result) measure(c *Crowding, whole Gang) (crowded bool) {
	group := Gang{PodSets: c.PodSets}
	// Where part of the gang is enough, any of these pods may be the ones that wait.
	if group.minimum = group.size() - (whole.size() - whole.minimum); c.most > 0 {
		group.minimum = min(group.minimum, float64(c.most))
	}
	groups, needs := nodes.Groups{Key: c.Key, Count: c.Groups, Exclusive: c.exclusive}, group.needs()
	slices.SortStableFunc(needs, func(a, b Need) int { return cmp.Compare(b.Pods, a.Pods) }) // The nearest to the group's size reads best.
	for _, need := range needs {
		if c.Room = r.Nodes.DomainRoom(c.Key, need.Need); c.Room < need.Pods {
			c.Pods = need.Pods
			return c.Room > 0 // Otherwise the nodes lack the label, which is the better thing to report.
		}
		groups.Needs = append(groups.Needs, need.Need)
	}
	if len(needs) == 0 {
		return false
	}
	c.Room = r.Nodes.GroupRoom(groups)
	return c.Room < c.Groups
}
