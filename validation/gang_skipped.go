package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
)

// checkGangSkipped finds pods that were meant to start together, and will be scheduled one by one.
func checkGangSkipped(s *subject) field.ErrorList {
	if s.record == nil || !gang.Wanted(s.Workload, s.intent) {
		return nil
	}
	shared := gang.Plan(s.Workload, s.intent, s.defaults)
	if shared == nil {
		for _, key := range []string{api.AnnotationGang, api.AnnotationMinAvailable} {
			if _, path, found := s.Annotation(key); found {
				return field.ErrorList{field.Forbidden(path.Field(), "no gang back end is set, so pods start one by one; name one in a policy or with --gang-backend")}
			}
		}
		return nil
	}
	var errs field.ErrorList
	for _, role := range s.Roles {
		spec := &role.Template.Spec
		if role.Total() > 0 && spec.SchedulerName != shared.Scheduler && gang.PlanRole(shared, role, false) != nil {
			errs = append(errs, field.Forbidden(role.TemplatePath.Child("spec", "schedulerName").Field(),
				fmt.Sprintf("these pods are left out of the gang, which %s schedules; remove this to join it", shared.Scheduler)))
		}
	}
	return errs
}
