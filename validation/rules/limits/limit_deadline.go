package limits

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var limitDeadlineRule = validation.Rule{
	ID: "limit-deadline", Severity: validation.Error, Limit: limitDeadline, JudgesUpdates: true,
	Summary: "activeDeadlineSeconds is unset, or above a policy's maxActiveDeadlineSeconds.",
	Remedy:  "Set a deadline within the limit.",
}

// No deadline at all is longer than any.
func limitDeadline(s *validation.Subject, limits policy.Limits) field.ErrorList {
	longest := limits.MaxActiveDeadlineSeconds
	if longest == nil {
		return nil
	}
	var errs field.ErrorList
	for _, deadline := range s.Fields.Deadline {
		if deadline.Value != nil && *deadline.Value <= *longest || s.Old != nil && wasAsLong(s.Old, deadline) {
			continue
		}
		detail := fmt.Sprintf("policy %q allows a deadline of at most %d seconds", limits.Policy, *longest)
		if deadline.Value == nil {
			errs = append(errs, field.Required(deadline.Path.Field(), detail))
		} else {
			errs = append(errs, field.Invalid(deadline.Path.Field(), *deadline.Value, detail))
		}
	}
	return errs
}

func wasAsLong(old *validation.Subject, deadline workload.Field) bool {
	return slices.ContainsFunc(old.Fields.Deadline, func(before workload.Field) bool {
		return before.Path.String() == deadline.Path.String() &&
			(before.Value == nil || deadline.Value != nil && *deadline.Value <= *before.Value)
	})
}
