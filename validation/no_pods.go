package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkNoPods finds a new workload whose counts are all zero. Scaling to zero later is a way to pause.
func checkNoPods(s *subject) field.ErrorList {
	i := slices.IndexFunc(s.Roles, func(role *workload.Role) bool { return !role.Ignored })
	if s.old != nil || i < 0 || slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return role.Total() > 0 }) {
		return nil
	}
	role := s.Roles[i]
	path := role.CountPath
	if role.Group.Count == 0 {
		if s.Kind.Scales {
			return nil // Whole groups come and go with demand.
		}
		path = role.Group.CountPath
	}
	if hasField(slices.Concat(checkReplicaCount(s), checkDoubtfulValue(s), s.childErrors(false)), path.Field()) {
		return nil
	}
	return field.ErrorList{remark(path.Field(), "is 0, so the workload makes no pods; raise it, or use suspend to hold the workload back")}
}
