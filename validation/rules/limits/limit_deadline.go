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
	ID: policy.RuleLimitDeadline, Severity: validation.Error, Limit: limitDeadline, JudgesUpdates: true,
	Summary: "activeDeadlineSeconds is unset, is above a policy's maxActiveDeadlineSeconds, or would not end the workload.",
	Remedy:  "Set a deadline within the limit, and let it end the workload.",
}

func limitDeadline(s *validation.Subject, limits policy.Limits) field.ErrorList {
	if limits.MaxActiveDeadlineSeconds == nil {
		return nil
	}
	longest := *limits.MaxActiveDeadlineSeconds
	allows := fmt.Sprintf("policy %q allows a deadline of at most %d seconds (limits.maxActiveDeadlineSeconds)", limits.Policy, longest)
	errs := longDeadlines(s, longest, allows)
	if slices.ContainsFunc(renewals(s), func(r workload.Renewal) bool { return r.Outlasts(longest) && !wasRenewedAsOften(s.Old, r) }) {
		errs = append(errs, field.Forbidden(s.Fields.Retry.Path.Field(),
			allows+", and each restart renews it; start these rules with {action: FailJobSet, onJobFailureReasons: [DeadlineExceeded]}"))
	}
	if worksOn(s) && !worksOn(s.Old) {
		errs = append(errs, field.Forbidden(s.Fields.Cleanup.Path.Field(), allows+", and the pods would work on after it; set this to "+s.Fields.Cleanup.Stopping()))
	}
	return errs
}

// No deadline at all is longer than any.
func longDeadlines(s *validation.Subject, longest int64, allows string) (errs field.ErrorList) {
	for _, deadline := range s.Fields.Deadline {
		switch {
		case s.Old != nil && wasAsLong(s.Old, deadline):
		case deadline.Value == nil:
			errs = append(errs, field.Required(deadline.Path.Field(), allows))
		case *deadline.Value > longest:
			errs = append(errs, field.Invalid(deadline.Path.Field(), *deadline.Value, allows))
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

func renewals(s *validation.Subject) []workload.Renewal {
	if s == nil || s.Fields.Retry == nil {
		return nil
	}
	return s.Fields.Retry.Renewals
}

func wasRenewedAsOften(old *validation.Subject, renewal workload.Renewal) bool {
	return slices.ContainsFunc(renewals(old), func(before workload.Renewal) bool {
		return before.Role == renewal.Role && before.Times >= renewal.Times
	})
}

// worksOn says that the pods go on with their work when the deadline has passed.
func worksOn(s *validation.Subject) bool {
	return s != nil && s.Fields.Cleanup != nil && s.Fields.Cleanup.StopsWork && s.Fields.Cleanup.KeepsPods
}
