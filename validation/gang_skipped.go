package validation

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload"
)

// checkGangSkipped finds pods that were meant to start together, and will be scheduled one by one.
func checkGangSkipped(s *subject) field.ErrorList {
	outside := func(role *workload.Role) bool {
		planned := plannedGang(s, role)
		return planned == nil || planned.Scheduler != role.Template.Spec.SchedulerName
	}
	if !gang.Wanted(s.Workload, s.intent) || !slices.ContainsFunc(s.Roles, outside) || s.record() == nil {
		return nil
	}
	shared := gang.Plan(s.Workload, s.intent, &s.record().Defaults)
	if shared == nil {
		const why = "no gang back end is set, so pods start one by one; name one in a policy or with --gang-backend"
		if s.intent.Gang != nil {
			return field.ErrorList{field.Forbidden(s.annotationPath(api.AnnotationGang), why)}
		} else if s.intent.MinAvailable > 0 {
			return field.ErrorList{field.Forbidden(s.annotationPath(api.AnnotationMinAvailable), why)}
		}
		return nil
	}
	var errs field.ErrorList
	for _, role := range s.Roles {
		spec := &role.Template.Spec
		if role.Total() > 0 && spec.SchedulerName != shared.Scheduler && gang.PlanRole(shared, s.Workload, s.intent, role, false) != nil {
			errs = append(errs, field.Forbidden(role.TemplatePath.Child("spec", "schedulerName").Field(),
				fmt.Sprintf("these pods are left out of the gang, which %s schedules; remove this to join it", shared.Scheduler)))
		}
	}
	return errs
}
