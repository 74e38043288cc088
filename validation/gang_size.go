package validation

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload"
)

// checkGangSize finds a minimum that cannot be met: one that is newly asked of Muster, or one for an operator's
// own gang, whose pods the scheduler would leave Pending without ever reporting a failure.
func checkGangSize(s *subject) (errs field.ErrorList) {
	if asksAnew(s) {
		errs = excessiveAnnotation(s, "so no gang can be this large; lower this or add replicas")
	}
	if leavesGangToOperator(s) {
		errs = append(errs, excessiveOwnMinimum(s, "so the operator's gang never starts; lower this or add replicas")...)
	}
	return errs
}

// checkGangMinimum finds any other minimum above the pods. Muster's gang never waits for more than there are.
func checkGangMinimum(s *subject) (errs field.ErrorList) {
	if !asksAnew(s) && gang.Wanted(s.Workload, s.intent) {
		errs = excessiveAnnotation(s, "and its gang waits only for those")
	}
	if !leavesGangToOperator(s) {
		errs = append(errs, excessiveOwnMinimum(s, "too few if its operator makes gangs; lower this")...)
	}
	return errs
}

// asksAnew says whether the request sets the minimum of a gang. A workload may shrink below one that it already has.
func asksAnew(s *subject) bool {
	return gang.Wanted(s.Workload, s.intent) && (s.old == nil || s.old.intent.MinAvailable != s.intent.MinAvailable)
}

func excessiveAnnotation(s *subject, outcome string) field.ErrorList {
	return excessiveMinimum(s, s.annotationPath(api.AnnotationMinAvailable), s.intent.MinAvailable, outcome)
}

// leavesGangToOperator says whether the user has sent the pods to a gang scheduler that Muster makes no PodGroup for.
func leavesGangToOperator(s *subject) bool {
	return slices.ContainsFunc(s.Roles, func(role *workload.Role) bool {
		meta, spec := &role.Template.ObjectMeta, &role.Template.Spec
		return plannedGang(s, role) == nil && !gang.Claimed(meta, spec) &&
			slices.ContainsFunc(gang.Backends(), func(b gang.Backend) bool { return b.SchedulerName() == spec.SchedulerName })
	})
}

func excessiveOwnMinimum(s *subject, outcome string) field.ErrorList {
	if s.Scheduling == nil || s.Scheduling.MinAvailable == nil {
		return nil
	}
	return excessiveMinimum(s, s.Scheduling.Path.Child("minAvailable").Field(), *s.Scheduling.MinAvailable, outcome)
}

func excessiveMinimum(s *subject, path *field.Path, minimum int32, outcome string) field.ErrorList {
	// With no pods at all, the workload is switched off, or another rule says why.
	if pods := largestGang(s.Workload); int64(minimum) > pods && pods > 0 {
		return field.ErrorList{field.Invalid(path, minimum, fmt.Sprintf("the workload creates only %d pods that start together, %s", pods, outcome))}
	}
	return nil
}

func largestGang(w *workload.Workload) int64 {
	const plenty = 1 << 40 // Above any minimum, and far from overflowing.
	var largest int64
	stages := map[string]int64{}
	for _, group := range w.Groups {
		size := group.Size()
		if w.Kind.Gangs == workload.GangsByStage {
			stages[group.Stage] += min(size*group.Count, plenty)
			size = stages[group.Stage]
		}
		largest = max(largest, size)
	}
	return largest
}
