package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/workload"
)

// checkGangSize finds gangs that wait for more pods than the workload creates.
// The scheduler would leave every pod Pending and never report a failure.
func checkGangSize(s *subject) field.ErrorList {
	var errs field.ErrorList
	pods := largestGang(s.Workload)
	check := func(path *field.Path, minimum int32) {
		// With no pods at all, the workload is switched off, or another rule says why.
		if int64(minimum) > pods && pods > 0 {
			errs = append(errs, field.Invalid(path, minimum,
				fmt.Sprintf("the workload creates only %d pods that start together, so the gang never starts; lower this or add replicas", pods)))
		}
	}
	if s.intent.MinAvailable > 0 {
		check(s.annotationPath(api.AnnotationMinAvailable), s.intent.MinAvailable)
	}
	if s.Scheduling != nil && s.Scheduling.MinAvailable != nil {
		check(s.Scheduling.Path.Child("minAvailable").Field(), *s.Scheduling.MinAvailable)
	}
	return errs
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
