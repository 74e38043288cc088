package admission

import (
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// Stored judges a workload that is in a cluster already. It will get no more defaults, so it is judged as it is.
func (a Admitter) Stored(w *workload.Workload) Outcome {
	w, _ = a.WithSource(w)
	outcome := Outcome{Workload: w}
	if !a.isRun(w) {
		outcome.Findings = a.judge(validation.Input{Workload: w, Accepted: true}, false)
	}
	return outcome
}
