package gang

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var gangSkippedRule = validation.Rule{
	ID: "gang-skipped", Severity: validation.Warning, Check: checkGangSkipped,
	Summary: "A gang was asked for, but there is no back end, or a template names another scheduler.",
	Remedy:  "Name a back end in a policy or with --gang-backend, and leave schedulerName unset.",
}

func checkGangSkipped(s *validation.Subject) field.ErrorList {
	if s.OwnBackend() != "" {
		return nil
	}
	if gang.Asked(s.Model(), s.Intent) && slices.ContainsFunc(s.Groups, func(group *workload.Group) bool { return group.InOrder }) {
		return field.ErrorList{field.Forbidden(s.AnnotationPath(api.AnnotationGang).Field(),
			"each pod is created only once the one before it is Ready, so they can be no gang; have them created at once")}
	}
	outside := func(role *workload.Role) bool {
		planned := s.PlannedGang(role)
		return planned == nil || planned.Scheduler != role.Template.Spec.SchedulerName
	}
	if !gang.Wanted(s.Model(), s.Intent) || !slices.ContainsFunc(s.Roles, outside) || s.Record() == nil {
		return nil
	}
	shared := gang.Plan(s.Model(), s.Intent, &s.Record().Defaults)
	if shared == nil {
		const why = "no gang back end is set, so pods start one by one; name one in a policy or with --gang-backend"
		if s.Intent.Gang != nil {
			return field.ErrorList{field.Forbidden(s.AnnotationPath(api.AnnotationGang).Field(), why)}
		} else if s.Intent.MinAvailable > 0 {
			return field.ErrorList{field.Forbidden(s.AnnotationPath(api.AnnotationMinAvailable).Field(), why)}
		}
		return nil
	}
	errs := lostToScheduler(s, shared)
	for _, role := range s.Roles {
		spec := &role.Template.Spec
		if role.Total() > 0 && spec.SchedulerName != shared.Scheduler && gang.PlanRole(shared, s.Model(), s.Intent, role, false) != nil {
			errs = append(errs, field.Forbidden(role.TemplatePath.Child("spec", "schedulerName").Field(),
				fmt.Sprintf("these pods are left out of the gang, which %s schedules; remove this to join it", shared.Scheduler)))
		}
	}
	return errs
}

// lostToScheduler finds what has no effect, since the scheduler makes the PodGroup.
func lostToScheduler(s *validation.Subject, shared *plan.Gang) (errs field.ErrorList) {
	if !gang.AnyLeftToScheduler(shared, s.Model()) {
		return nil
	}
	why := fmt.Sprintf("this has no effect: %s makes the PodGroup itself, as its own annotations ask", shared.Scheduler)
	if s.Intent.MinAvailable > 0 {
		errs = append(errs, field.Forbidden(s.AnnotationPath(api.AnnotationMinAvailable).Field(), why))
	}
	if s.Intent.LeaderReady {
		errs = append(errs, field.Forbidden(s.AnnotationPath(api.AnnotationStart).Field(), why))
	}
	return errs
}
