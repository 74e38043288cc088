// Package namespace finds workloads that are accepted, and whose pods their namespace then refuses or cannot supply.
// The namespace may change next, so every rule is a warning.
package namespace

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		limitRangeRule, missingClaimRule, missingConfigMapRule, missingSecretRule, missingServiceAccountRule, podSecurityRule, quotaUnstatedRule,
	}
}
