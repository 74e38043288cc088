package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload"
)

// checkGangSplit finds gangs that had to be sized to the pods that can exist at once.
func checkGangSplit(s *subject) field.ErrorList {
	var errs field.ErrorList
	for _, role := range s.Roles {
		if planned := plannedGang(s, role); planned == nil || gang.Minimum(s.Workload, planned.MinAvailable) == 1 || role.Total() == 0 {
			continue
		}
		if path, why := splitCause(s, role); why != "" {
			errs = append(errs, field.Forbidden(path.Field(), "not all-or-nothing: "+why))
		}
	}
	return errs
}

func splitCause(s *subject, role *workload.Role) (*workload.Path, string) {
	group := role.Group
	switch {
	case plannedGang(s, role).LeaderFirst && role == group.Leader() && group.Size() > 1:
		return role.Path, "the leader is placed first, and holds its node while the rest wait for room"
	case role.Late:
		return role.Path, "this pod is created after the others run, and may then find no room"
	case len(role.Template.Spec.SchedulingGates) > 0:
		return role.TemplatePath.Child("spec", "schedulingGates"), "the gang does not count gated pods"
	case slices.ContainsFunc(group.After, func(d workload.Dependency) bool { return !d.Complete }):
		return role.Path, "these pods are a gang of their own, which waits for room while earlier ones run"
	case role.InWaves() && role.Pods > 1:
		return role.Job.Path.Child("completions"), "only the first pods start together; later ones start as others succeed"
	}
	return nil, ""
}
