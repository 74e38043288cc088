package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// PiecemealRules judge each value by itself, and so can do without the rest of a pod. Where a workload's delegate is
// guessed, only these and the limits count for that. The others judge the bare workload.
var PiecemealRules = []string{
	"annotation", "annotation-no-effect", "child-object", "command-one-word", "command-split-script", "doubtful-quantity",
	"image-name", "memory-limit", "no-pods", "pod-template", "reserved-name", "resources", "zero-deadline",
}

// CheckTraced is Check for a workload that may have a delegate, with the findings at the fields that the user wrote.
func (rules RuleSet) CheckTraced(in Input) []Finding {
	findings := rules.traced(in.Workload, rules.Check(in))
	if !in.Workload.Guessed {
		return findings
	}
	if in.Workload = in.Workload.Bare(); in.Old != nil {
		in.Old = in.Old.Bare()
	}
	seesGuess := func(f Finding) bool { return rules.IsLimit(f) || slices.Contains(PiecemealRules, f.Rule) }
	findings = append(slices.DeleteFunc(findings, func(f Finding) bool { return !seesGuess(f) }), slices.DeleteFunc(rules.Check(in), seesGuess)...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return findings
}

// IsLimit says whether a finding is about one of a policy's limits.
func (rules RuleSet) IsLimit(f Finding) bool {
	rule := rules.Named(f.Rule)
	return rule != nil && rule.Limit != nil
}

// ReportTraced is Report for what was found in the model, which may have a delegate's fields.
func (rules RuleSet) ReportTraced(id string, in Input, errs field.ErrorList) []Finding {
	return rules.traced(in.Workload, rules.Report(id, in, errs))
}

// traced leads findings about a workload's delegate back to what the user wrote, or else names the source. A guessed
// delegate is the least that there can be, so it breaks no limit that the real one would keep.
func (rules RuleSet) traced(w *workload.Workload, findings []Finding) []Finding {
	if w.Made == nil {
		return findings
	}
	var kept []Finding
	seen := sets.New[Finding]()
	for _, f := range findings {
		trace := w.Trace(f.Field)
		switch f.Field = trace.Field; {
		case w.Guessed && (trace.Within != "" || trace.Absent) && !rules.IsLimit(f):
			continue
		case !w.Guessed && trace.Within != "":
			f.Message += " (" + trace.Within + ")"
		}
		if !seen.Has(f) { // One field can go to several jobs.
			seen.Insert(f)
			kept = append(kept, f)
		}
	}
	return kept
}
