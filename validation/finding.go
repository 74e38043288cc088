// Package validation finds what keeps a workload from running. It takes values and returns values,
// so the webhook and the command line agree by construction.
package validation

import (
	"fmt"
	"time"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/words"
)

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
	// Exception is set where one did that instead.
	Exception *policy.Exception
	// Policy names the one whose limit or validation this is, or else the one whose mode waived it.
	Policy string
}

// Lead returns what is said before a finding that would have been an error.
func (f Finding) Lead() string {
	const longestReason = 80
	switch {
	case f.Exception != nil:
		return fmt.Sprintf("waived until %s (%s): ", f.Exception.Expires.UTC().Format(time.RFC3339), words.Cut(f.Exception.ReasonInOneLine(), longestReason))
	case f.Waived != "":
		return "would be refused: "
	}
	return ""
}

// String returns the finding as one sentence.
func (f Finding) String() string {
	return f.Field + ": " + f.Message + " [" + f.Rule + "]"
}
