// Package limits holds a workload to the limits of each policy that matches it, and warns of what outlasts it.
package limits

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		keptAcceleratorsRule, limitDeadlineRule, limitLabelsRule, limitPodsRule, limitQueueRule, limitResourcesRule,
	}
}
