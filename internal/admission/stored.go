package admission

import (
	"slices"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// Stored judges a workload that is in a cluster already. It will get no more defaults, so it is judged as it is.
// A policy on trial also tells what the next one like it would get.
func (a Admitter) Stored(w *workload.Workload) Outcome {
	w, _ = a.WithSource(w)
	outcome := Outcome{Workload: w}
	if !a.isRun(w) {
		outcome.Findings = a.judge(validation.Input{Workload: w, Accepted: true}, false)
	}
	if a.Match(w).Audits() {
		held := a.Create(defaulting.Request{Workload: w, Served: true}).Findings
		outcome.Findings = append(outcome.Findings, slices.DeleteFunc(held, func(f validation.Finding) bool { return f.Rule != validation.RuleAudit })...)
	}
	return outcome
}
