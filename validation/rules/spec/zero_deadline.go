package spec

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var zeroDeadlineRule = validation.Rule{
	ID: "zero-deadline", Severity: validation.Error, Check: checkZeroDeadline, JudgesUpdates: true,
	Summary: "`activeDeadlineSeconds` is zero or less, so a new workload fails as it starts.",
	Remedy:  "Leave the field out for no deadline.",
}

// On a workload that is under way, such a deadline is a way to stop it.
func checkZeroDeadline(s *validation.Subject) (errs field.ErrorList) {
	if s.Old != nil || s.Status.Observed || !slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return !role.Idle() }) {
		return nil
	}
	deadlines := s.Fields.Deadline
	if s.Made != nil {
		deadlines = slices.Concat(deadlines, s.Made.Fields.Deadline)
	}
	for _, deadline := range deadlines {
		if deadline.Value == nil || *deadline.Value > 0 {
			continue
		}
		path := deadline.Path.Field()
		unused := slices.ContainsFunc(s.Roles, func(role *workload.Role) bool {
			return role.Idle() && apiserver.Under(path.String(), role.Path.String())
		})
		if !unused {
			errs = append(errs, field.Invalid(path, *deadline.Value, "the workload would fail as soon as it starts; for no deadline, leave this out"))
		}
	}
	if len(errs) == 0 {
		return nil
	}
	return validation.NotAmong(append(s.ChildErrors(false), validation.EachTemplate((*validation.Subject).PodErrors)(s)...), errs)
}
