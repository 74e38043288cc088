package validation

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/policy"
)

// The severities that a rule can have.
const (
	Error   = v1alpha1.SeverityError
	Warning = v1alpha1.SeverityWarning
)

// Rules that code outside them refers to. Most have no check: their findings come from the file or from defaulting.
const (
	RuleAudit          = "audit"
	RuleDefaultSkipped = "default-skipped"
	RuleDuplicateField = "duplicate-field"
	RuleMalformed      = "malformed"
	RulePlanSize       = "plan-size"
	RuleTooLarge       = "too-large"
	RuleUnknownField   = "unknown-field"
)

// Rule is one check. It has either Check or Limit, or neither if its findings come from elsewhere.
type Rule struct {
	// ID never changes.
	ID string
	// Symptoms makes explain offer the findings as the likely cause of those.
	Symptoms Symptoms
	// Severity applies where no policy says otherwise.
	Severity v1alpha1.Severity
	// Summary says what the rule finds, and Remedy what to do about it.
	Summary, Remedy string

	Check func(*Subject) field.ErrorList
	// Limit runs once for each matching policy that has limits.
	Limit func(*Subject, policy.Limits) field.ErrorList
	// JudgesUpdates says that the rule looks at the old object itself. The findings of any other rule
	// are dropped where the old object has them too.
	JudgesUpdates bool
}

// RuleSet is some rules, sorted by id.
type RuleSet []Rule

// NewRuleSet joins lists of rules.
func NewRuleSet(lists ...[]Rule) RuleSet {
	return slices.SortedFunc(slices.Values(slices.Concat(lists...)), func(a, b Rule) int { return cmp.Compare(a.ID, b.ID) })
}

// Named returns the rule with an id, or nil.
func (rules RuleSet) Named(id string) *Rule {
	if i := slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == id }); i >= 0 {
		return &rules[i]
	}
	return nil
}

// IDs returns the id of each rule.
func (rules RuleSet) IDs() (ids []string) {
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids
}

// NoSuchRule says that an id is unknown.
func (rules RuleSet) NoSuchRule(id string) string {
	return fmt.Sprintf("Muster has no such rule; did you mean %s?", names.Nearest(id, rules.IDs()))
}
