// Package gang holds the rules about pods that start together and must find each other.
package gang

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		envFromRule, gangCountsLatePodsRule, gangMinimumRule, gangSizeRule, gangSkippedRule, gangSplitRule, leaderReadinessRule,
		leaderWaitsRule, placementRule, rendezvousRule, resizeRule,
	}
}
