package gang

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/validation"
)

var gangMinimumRule = validation.Rule{
	ID: "gang-minimum", Severity: validation.Warning, Check: checkGangMinimum,
	Summary: "A minimum is above the pods that the workload creates, but no gang is known to wait for it.",
	Remedy:  "Lower the minimum, or add replicas.",
}

// checkGangMinimum finds any other minimum above the pods. Muster's gang never waits for more than there are.
func checkGangMinimum(s *validation.Subject) (errs field.ErrorList) {
	if !asksAnew(s) && gang.Wanted(s.Model(), s.Intent) {
		errs = excessiveAnnotation(s, "and its gang waits only for those")
	}
	if !leavesGangToOperator(s) {
		errs = append(errs, excessiveOwnMinimum(s, "too few if its operator makes gangs; lower this")...)
	}
	return errs
}
