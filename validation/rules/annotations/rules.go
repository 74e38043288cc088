// Package annotations holds the rules about Muster's own annotations, and about what defaulting reports.
package annotations

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		annotationImmutableRule, annotationNoEffectRule, annotationRule, auditRule, defaultSkippedRule, ownerDryRunRule, ownerRule,
		planSizeRule, reservedNameRule,
	}
}
