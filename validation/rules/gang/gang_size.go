package gang

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var gangSizeRule = validation.Rule{
	ID: "gang-size", Severity: validation.Error, Check: checkGangSize,
	Summary: "muster.dev/min-available, or the minimum of a gang that is left to the operator, asks for more pods than the workload creates.",
	Remedy:  "Lower the minimum, or add replicas.",
}

func checkGangSize(s *validation.Subject) (errs field.ErrorList) {
	if asksAnew(s) {
		errs = excessiveAnnotation(s, "so no gang can be this large; lower this or add replicas")
	}
	if leavesGangToOperator(s) && (len(errs) == 0 || s.OwnBackend() == "") { // There the annotation fills the kind's field.
		errs = append(errs, excessiveOwnMinimum(s, "so the operator's gang never starts; lower this or add replicas")...)
	}
	return errs
}

// asksAnew says whether the request sets the minimum of a gang. A workload may shrink below one that it already has.
func asksAnew(s *validation.Subject) bool {
	return gang.Wanted(s.Model(), s.Intent) && (s.Old == nil || s.Old.Intent.MinAvailable != s.Intent.MinAvailable)
}

func excessiveAnnotation(s *validation.Subject, outcome string) field.ErrorList {
	return excessiveMinimum(s, s.AnnotationPath(api.AnnotationMinAvailable).Field(), s.Intent.MinAvailable, outcome)
}

// leavesGangToOperator says whether the user has sent the pods to a gang scheduler that Muster makes no PodGroup for.
func leavesGangToOperator(s *validation.Subject) bool {
	return s.OwnBackend() != "" || slices.ContainsFunc(s.Roles, func(role *workload.Role) bool {
		meta, spec := &role.Template.ObjectMeta, &role.Template.Spec
		return s.PlannedGang(role) == nil && !gang.Claimed(meta, spec) && gang.BackendRunAs(spec.SchedulerName) != nil
	})
}

func excessiveOwnMinimum(s *validation.Subject, outcome string) field.ErrorList {
	if s.Scheduling == nil || s.Scheduling.MinAvailable == nil {
		return nil
	}
	return excessiveMinimum(s, s.Scheduling.Path.Child("minAvailable").Field(), *s.Scheduling.MinAvailable, outcome)
}

func excessiveMinimum(s *validation.Subject, path *field.Path, minimum int32, outcome string) field.ErrorList {
	// With no pods at all, the workload is switched off, or another rule says why.
	if pods := largestGang(s); int64(minimum) > pods && pods > 0 {
		return field.ErrorList{field.Invalid(path, minimum, fmt.Sprintf("the workload creates only %d pods that start together, %s", pods, outcome))}
	}
	return nil
}

// largestGang counts a group that is in none of Muster's gangs too, since its operator may make one.
func largestGang(s *validation.Subject) (largest int64) {
	for _, group := range s.Groups {
		largest = max(largest, group.Size())
	}
	for _, g := range s.Gangs() {
		largest = max(largest, g.Size())
	}
	return largest
}
