package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// Input is a workload, and the facts to judge it by.
type Input struct {
	// Workload is the object after defaulting.
	Workload *workload.Workload
	// Old is the stored object on an update, and otherwise nil.
	Old *workload.Workload
	// Scaled says that the update came through the /scale subresource.
	Scaled   bool
	Policies policy.Selection
	Owner    OwnerState
	// Cluster is nil offline.
	Cluster facts.Cluster
	Given   facts.Given
}

// Check runs every rule. On an update, it reports only what the update introduces. Errors come first.
func Check(in Input) []Finding {
	s := newSubject(in.Workload, in)
	if in.Old != nil {
		s.old = newSubject(in.Old, in)
	}
	var findings []Finding
	// A workload past the size limits gets a quick answer, unless a policy wants it checked all the same.
	tooLarge := TooLarge(in.Workload, in.Policies)
	for _, rule := range allRules() {
		switch {
		case tooLarge && rule.ID != tooLargeID && rule.limit == nil:
		case rule.limit != nil:
			for _, limits := range in.Policies.Limits() {
				errs := introduced(rule, s, func(s *subject) field.ErrorList { return rule.limit(s, limits) })
				findings = appendFindings(findings, rule.ID, rule.Severity, limits.Mode, errs)
			}
		case rule.check != nil:
			if severity := severityOf(rule, in.Policies, s.intent.IgnoreWarnings); severity != v1alpha1.SeverityOff {
				findings = appendFindings(findings, rule.ID, severity, in.Policies.Mode(), introduced(rule, s, rule.check))
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return findings
}

// Report turns what was found outside this package, such as a file's unknown fields, into findings of a rule.
func Report(id string, in Input, errs field.ErrorList) []Finding {
	rule := allRules().named(id)
	if rule == nil || len(errs) == 0 {
		return nil
	}
	asked, _ := intent.Parse(in.Workload)
	severity := severityOf(*rule, in.Policies, asked.IgnoreWarnings)
	if severity == v1alpha1.SeverityOff {
		return nil
	}
	return appendFindings(nil, id, severity, in.Policies.Mode(), errs)
}

func severityOf(rule Rule, policies policy.Selection, ignored []string) v1alpha1.Severity {
	severity := cmp.Or(policies.Severity(rule.ID), rule.Severity)
	if severity == v1alpha1.SeverityWarning && slices.Contains(ignored, rule.ID) {
		return v1alpha1.SeverityOff
	}
	return severity
}

// introduced runs a check, and drops what the old object had too.
func introduced(rule Rule, s *subject, check func(*subject) field.ErrorList) field.ErrorList {
	errs := check(s)
	if len(errs) == 0 || s.old == nil || rule.judgesUpdates {
		return errs
	}
	before := map[string]bool{}
	for _, err := range check(s.old) {
		before[err.Field] = true
	}
	return slices.DeleteFunc(slices.Clone(errs), func(err *field.Error) bool { return before[err.Field] })
}

func appendFindings(findings []Finding, rule string, severity v1alpha1.Severity, mode v1alpha1.Mode, errs field.ErrorList) []Finding {
	for _, err := range errs {
		finding := Finding{Rule: rule, Severity: severity, Field: err.Field, Message: err.ErrorBody()}
		if severity == v1alpha1.SeverityWarning {
			finding.Message = cmp.Or(err.Detail, finding.Message) // "Invalid value" would overstate it.
		} else if mode != v1alpha1.ModeEnforce {
			finding.Severity, finding.Waived = v1alpha1.SeverityWarning, mode
		}
		findings = append(findings, finding)
	}
	return findings
}
