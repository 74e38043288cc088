package validation

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/policy"
)

// Rule is one check. It has either check or limit, or neither if its findings come from elsewhere.
type Rule struct {
	// ID never changes.
	ID string
	// Severity applies where no policy says otherwise.
	Severity v1alpha1.Severity
	// Summary says what the rule finds, and Remedy what to do about it.
	Summary string
	Remedy  string

	check func(*subject) field.ErrorList
	// limit runs once for each matching policy that has limits.
	limit func(*subject, policy.Limits) field.ErrorList
	// judgesUpdates says that the rule looks at the old object itself. The findings of any other rule
	// are dropped where the old object has them too.
	judgesUpdates bool
}

// Rules returns every rule, sorted by id.
func Rules() []Rule {
	rules := slices.Concat(workloadRules(), musterRules(), clusterRules())
	slices.SortFunc(rules, func(a, b Rule) int { return cmp.Compare(a.ID, b.ID) })
	return rules
}

// IsLimit says whether the rule with an id holds workloads to a policy's limits.
func IsLimit(id string) bool {
	rule := allRules().named(id)
	return rule != nil && rule.limit != nil
}

// ruleList is every rule, built once.
type ruleList []Rule

var allRules = sync.OnceValue(func() ruleList { return Rules() })

// named returns the rule with an id, or nil.
func (rules ruleList) named(id string) *Rule {
	if i := slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == id }); i >= 0 {
		return &rules[i]
	}
	return nil
}

func (rules ruleList) noSuchRule(id string) string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = rule.ID
	}
	return fmt.Sprintf("Muster has no such rule; did you mean %s?", names.Nearest(id, ids))
}
