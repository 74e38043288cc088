package policy

import (
	"slices"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// RuleLimitDeadline is the id of the rule for maxActiveDeadlineSeconds.
const RuleLimitDeadline = "limit-deadline"

// DeadlineLimit returns the lowest maxActiveDeadlineSeconds that is enforced, or would be in a trial. Zero means none.
func (s Selection) DeadlineLimit() (lowest int64) {
	for _, limits := range s.Limits() {
		waived := limits.Mode == v1alpha1.ModeWarn || s.Exception(RuleLimitDeadline, limits.Policy) != nil
		if longest := limits.MaxActiveDeadlineSeconds; longest != nil && !waived && (lowest == 0 || *longest < lowest) {
			lowest = *longest
		}
	}
	return lowest
}

// RequiresQueue says whether a policy demands that workloads wait in a queue.
func (s Selection) RequiresQueue() bool {
	return slices.ContainsFunc(s.Limits(), func(limits Limits) bool { return limits.RequireQueue })
}

// LimitsQueues says whether a policy has a word on which queues they wait in, if any.
func (s Selection) LimitsQueues() bool {
	return s.RequiresQueue() || slices.ContainsFunc(s.Limits(), func(limits Limits) bool { return len(limits.AllowedQueues) > 0 }) ||
		slices.ContainsFunc(s.Validations(), Validation.NeedsQueues)
}
