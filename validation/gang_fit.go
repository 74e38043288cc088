package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkGangFit finds pods that must run together, and would not all fit even if nothing else ran.
func checkGangFit(s *subject, o *outlook) (errs field.ErrorList) {
	for _, c := range o.cohorts(s) {
		if need, room, short := o.shortfall(c); short {
			errs = append(errs, clusterFault(countPathOf(need.role), fmt.Sprintf("the %s needs room for %s, but %s can hold only %.0f%s",
				c.noun, counted(need.Pods, "such pod"), counted(need.Among.Count(), "suitable node"), room, c.wayOut)))
		}
	}
	return errs
}

// shortfall returns the need of a cohort that the nodes miss by the most pods, and their room for it.
func (o *outlook) shortfall(c cohort) (worst roleNeed, room float64, short bool) {
	if c.stranded() {
		return worst, 0, false
	}
	for _, need := range c.needs() {
		if r := o.nodes.Room(need.Need); need.Pods-r > worst.Pods-room {
			worst, room, short = need, r, true
		}
	}
	return worst, room, short
}

// countPathOf returns the field to lower for fewer pods of a role.
func countPathOf(role *workload.Role) *workload.Path {
	if role.Pods == 1 && role.Group.Count > 1 && len(role.Group.Roles) == 1 {
		return role.Group.CountPath
	}
	return role.CountPath
}
