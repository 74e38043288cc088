package admission

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/validation"
)

// CheckPolicy finds what is wrong with a policy by itself.
func (c Catalog) CheckPolicy(p *v1alpha1.WorkloadPolicy) field.ErrorList {
	return c.Rules.CheckPolicy(p, c.Kinds)
}

// LoadPolicy reads as much of a stored policy as this release can use.
func (c Catalog) LoadPolicy(data []byte) (validation.StoredPolicy, error) {
	return c.Rules.LoadPolicy(data, c.Kinds)
}

// PolicyWarnings finds what would keep a valid policy from working beside the others, and in this cluster.
func (a Admitter) PolicyWarnings(p *v1alpha1.WorkloadPolicy) (warnings []validation.Finding) {
	policies, err := a.Policies.With(p)
	if err != nil {
		return nil // CheckPolicy reports a bad selector.
	}
	warn := func(at, message string) {
		warnings = append(warnings, validation.Finding{Severity: v1alpha1.SeverityWarning, Field: at, Message: message})
	}
	for _, conflict := range validation.PolicyConflicts(policies, p.Name) {
		if conflict.Policy == p.Name {
			warn(conflict.Field, conflict.Detail)
		} else {
			warn("spec.limits", fmt.Sprintf("in policy %q, %s: %s", conflict.Policy, conflict.Field, conflict.Detail))
		}
	}
	for _, idle := range append(validation.AbsentResources(p, a.Cluster), validation.ExpiredExceptions(p, a.Now)...) {
		warn(idle.Field, idle.Detail)
	}
	return warnings
}
