package validation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
)

// checkTopologyFit finds groups that no one domain could hold, and gangs with more groups than the domains could.
func checkTopologyFit(s *subject, o *outlook) (errs field.ErrorList) {
	for _, c := range o.cohorts(s) {
		if _, _, short := o.shortfall(c); short || c.stranded() {
			continue // The cluster as a whole is too small, which other rules say.
		}
		for _, confined := range o.confinedGroups(s, c) {
			if message := o.crowding(confined, c); message != "" {
				errs = appendOncePerField(errs, clusterFault(confined.path, message))
			}
		}
	}
	return errs
}

// confinedGroups is a number of groups that are confined alike.
type confinedGroups struct {
	confinement
	count float64
}

func (o *outlook) confinedGroups(s *subject, c cohort) []confinedGroups {
	var all []confinedGroups
	for i, part := range c.parts {
		if i > 0 && c.parts[i-1].role.Group == part.role.Group {
			continue
		}
		// Two confinements of one group bind the same pods, which must not count twice.
		for _, confined := range distinctKeys(o.confinements(s, part.role.Group)) {
			if j := slices.IndexFunc(all, confined.resembles); j >= 0 {
				all[j].count += part.groups
			} else {
				all = append(all, confinedGroups{confined, part.groups})
			}
		}
	}
	return all
}

// distinctKeys drops each confinement whose key an earlier one has.
func distinctKeys(all []confinement) []confinement {
	var distinct []confinement
	for _, c := range all {
		if !slices.ContainsFunc(distinct, func(earlier confinement) bool { return earlier.key == c.key }) {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

func (c confinement) resembles(other confinedGroups) bool {
	return c.key == other.key && c.exclusive == other.exclusive && c.most == other.most &&
		slices.EqualFunc(c.parts, other.parts, func(a, b cohortPart) bool {
			// Pods that repel their own peers may still share a node with those of another role.
			return a.role.Pods == b.role.Pods && maps.Equal(a.size, b.size) && a.open.Equal(b.open) && !a.alone() && !b.alone()
		})
}

// crowding says how the domains are too small or too few for groups of a cohort, if they are.
func (o *outlook) crowding(confined confinedGroups, whole cohort) string {
	group := cohort{parts: confined.parts}
	// Where part of the gang is enough, any of these pods may be the ones that wait.
	if group.minimum = group.size() - (whole.size() - whole.minimum); confined.most > 0 {
		group.minimum = min(group.minimum, float64(confined.most))
	}
	groups := nodes.Groups{Key: confined.key, Count: confined.count, Exclusive: confined.exclusive}
	needs := group.needs()
	slices.SortStableFunc(needs, func(a, b roleNeed) int { return cmp.Compare(b.Pods, a.Pods) }) // The nearest to the group's size reads best.
	for _, need := range needs {
		switch room := o.nodes.DomainRoom(confined.key, need.Need); {
		case room == 0:
			return "" // The nodes lack the label, which another rule says.
		case room < need.Pods:
			return fmt.Sprintf("a group needs %s in one %s; the largest holds %.0f", counted(need.Pods, "pod"), confined.key, room)
		}
		groups.Needs = append(groups.Needs, need.Need)
	}
	if len(groups.Needs) == 0 {
		return ""
	}
	if held := o.nodes.GroupRoom(groups); held < groups.Count {
		return fmt.Sprintf("the %s has %s; %s domains hold only %.0f%s", whole.noun, counted(groups.Count, "group"), confined.key, held, whole.wayOut)
	}
	return ""
}
