package policy

import (
	"cmp"
	"slices"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// Selection is the policies that match one workload. The zero Selection enforces, and sets nothing.
type Selection struct {
	gangBackend string
	policies    []compiled
}

// Mode returns the mode of the first policy that sets one.
func (s Selection) Mode() v1alpha1.Mode {
	for _, p := range s.policies {
		if p.spec.Mode != "" {
			return p.spec.Mode
		}
	}
	return v1alpha1.ModeEnforce
}

// Audits says whether any of the policies is only being tried out.
func (s Selection) Audits() bool {
	return slices.ContainsFunc(s.policies, audits)
}

func audits(p compiled) bool {
	return p.spec.Mode == v1alpha1.ModeAudit
}

// InForce leaves out the policies that are only being tried out.
func (s Selection) InForce() Selection {
	if s.Audits() {
		s.policies = slices.DeleteFunc(slices.Clone(s.policies), audits)
	}
	return s
}

// Severity returns the severity that the policies give a rule, or "" if none does. Beside a policy
// that is in force, one that is being tried out has no say.
func (s Selection) Severity(rule string) v1alpha1.Severity {
	for _, p := range s.policies {
		if severity, found := p.spec.Rules[rule]; found && (!audits(p) || s.Mode() == v1alpha1.ModeAudit) {
			return severity
		}
	}
	return ""
}

// Limits are one policy's limits.
type Limits struct {
	*v1alpha1.Limits
	Policy string
	Mode   v1alpha1.Mode
}

// Limits returns the limits of every policy, each in its own policy's mode.
func (s Selection) Limits() []Limits {
	var limits []Limits
	for _, p := range s.policies {
		if p.spec.Limits != nil {
			limits = append(limits, Limits{Limits: p.spec.Limits, Policy: p.name, Mode: cmp.Or(p.spec.Mode, v1alpha1.ModeEnforce)})
		}
	}
	return limits
}

// Defaults merges the policies' defaults, field by field. The result shares memory with the policies.
func (s Selection) Defaults() v1alpha1.Defaults {
	defaults := s.merge(nil)
	defaults.Gang.Backend = cmp.Or(defaults.Gang.Backend, s.gangBackend)
	return defaults
}

// Sources maps each setting, such as pod.labels[team], to the policy that it comes from.
func (s Selection) Sources() map[string]string {
	sources := map[string]string{}
	s.merge(sources)
	return sources
}

func (s Selection) merge(sources map[string]string) v1alpha1.Defaults {
	var defaults v1alpha1.Defaults
	for _, p := range s.policies {
		merger{policy: p.name, sources: sources}.merge(&defaults, &p.spec.Defaults)
	}
	return defaults
}
