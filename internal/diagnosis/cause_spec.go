package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/validation"
)

const invalidSpec = "invalid-spec"

// findRejectedSpec finds a spec from which the controller cannot make its pods.
func findRejectedSpec(s *subject) []Cause {
	cause := Cause{ID: invalidSpec, Summary: "The spec has errors, and its pods have not been created", Remedy: mendSpec}
	if rejections := filter(s.refusals(), rejectsSpec); len(rejections) > 0 {
		cause.Summary, cause.Evidence = "The controller rejected the spec", append(s.specErrors(), quoteEvent(rejections[0])...)
	} else if slices.ContainsFunc(s.short(), func(set *podSet) bool { return len(set.pods) == 0 }) {
		cause.Evidence = s.specErrors()
	}
	if len(cause.Evidence) == 0 {
		return nil
	}
	return []Cause{cause}
}

// findLatentSpecErrors finds errors that have not kept pods from being created, or not yet.
func findLatentSpecErrors(s *subject) []Cause {
	errors := s.specErrors()
	if len(errors) == 0 || len(findRejectedSpec(s)) > 0 {
		return nil
	}
	return []Cause{{ID: invalidSpec, Summary: "The spec has errors that will keep it from running", Evidence: errors, Remedy: mendSpec}}
}

const mendSpec = "Mend the manifest, try it with `muster check`, and create the workload again."

// specErrors runs Muster's rules on the live object. A misused annotation of Muster's stops no controller.
func (s *subject) specErrors() (errors []string) {
	for _, finding := range s.Rules.CheckTraced(validation.Input{Workload: s.w, Policies: s.Policies.OnlySeverities()}) {
		if finding.Severity == v1alpha1.SeverityError && !s.isLikelyFault(finding) && !strings.Contains(finding.Field, "["+api.Prefix) {
			errors = append(errors, finding.String())
		}
	}
	return fewOf(errors, "errors")
}

// isLikelyFault says that a finding stops no controller, whatever severity a policy gives it.
func (s *subject) isLikelyFault(finding validation.Finding) bool {
	rule := s.Rules.Named(finding.Rule)
	return rule != nil && rule.Symptoms != 0
}

func fewOf(lines []string, noun string) []string {
	const shown = 3
	if len(lines) > shown {
		return append(slices.Clone(lines[:shown-1]), fmt.Sprintf("There are %d more %s.", len(lines)-shown+1, noun))
	}
	return lines
}

func rejectsSpec(event *corev1.Event) bool {
	return strings.Contains(event.Reason, "Validation") || strings.HasPrefix(event.Reason, "Invalid") || strings.Contains(event.Message, `" is invalid: `)
}
