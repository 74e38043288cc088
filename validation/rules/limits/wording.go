package limits

import (
	"slices"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// countPath returns the field that a user would lower to have fewer of a role's pods.
func countPath(role *workload.Role) *workload.Path {
	if role.Scaling != nil {
		return role.Scaling.MaxPath
	}
	if role.Group.Count > 1 {
		return role.Group.CountPath
	}
	return role.CountPath
}

func withSurge(s *validation.Subject) string {
	if slices.ContainsFunc(s.Groups, func(group *workload.Group) bool { return group.Surge > 0 }) {
		return "; that counts the extra groups of a rolling update (maxSurge)"
	}
	if slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return role.Scaling != nil }) {
		return "; that counts all that the autoscaler may add"
	}
	return ""
}
