package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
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
