package spec

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var noPodsRule = validation.Rule{
	ID: "no-pods", Severity: validation.Warning, Check: checkNoPods, JudgesUpdates: true,
	Summary: "Every count of a new workload is zero.",
	Remedy:  "Raise a count. To hold a workload back, suspend it.",
}

// Scaling to zero later is a way to pause.
func checkNoPods(s *validation.Subject) field.ErrorList {
	i := slices.IndexFunc(s.Roles, func(role *workload.Role) bool { return !role.Ignored })
	if s.Old != nil || i < 0 || slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return role.Total() > 0 }) {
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
	if validation.HasField(slices.Concat(checkReplicaCount(s), checkDoubtfulValue(s), s.ChildErrors(false)), path.Field()) {
		return nil
	}
	return field.ErrorList{validation.Remark(path.Field(), "is 0, so the workload makes no pods; raise it, or use suspend to hold the workload back")}
}
