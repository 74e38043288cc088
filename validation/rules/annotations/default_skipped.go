package annotations

import "github.com/muster-dev/muster/validation"

var defaultSkippedRule = validation.Rule{
	ID: validation.RuleDefaultSkipped, Severity: validation.Warning,
	Summary: "A policy's default was left out, because it would have made a pod invalid or could have hidden a value from envFrom; or pods get a toleration that Kueue cannot see.",
	Remedy:  "Set the field yourself, or change what it clashes with.",
}
