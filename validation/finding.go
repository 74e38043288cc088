// Package validation finds what keeps a workload from running. It takes values and returns values,
// so the webhook and the command line agree by construction.
package validation

import "github.com/muster-dev/muster/api/v1alpha1"

// Finding is one thing that a rule found.
type Finding struct {
	Rule string
	// Severity is error or warning.
	Severity v1alpha1.Severity
	// Field is the path that the user wrote, in Kubernetes style.
	Field string
	// Message says what was found and what to change, without the field and the rule.
	Message string
	// Waived is the policy mode that turned an error into this warning, if any.
	Waived v1alpha1.Mode
}

// String returns the finding as one sentence.
func (f Finding) String() string {
	return f.Field + ": " + f.Message + " [" + f.Rule + "]"
}
