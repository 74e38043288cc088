package gang

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var gangCountsLatePodsRule = validation.Rule{
	ID: "gang-counts-late-pods", Severity: validation.Warning, Check: checkGangCountsLatePods,
	Summary: "An operator's own gang would count a pod that is created only once the others are Ready.",
	Remedy:  "Set minAvailable to the number of workers, or create all pods at startup.",
}

// Muster's own gang leaves that role out. An operator's does not, and nothing on the object shows whether its switch is on.
func checkGangCountsLatePods(s *validation.Subject) field.ErrorList {
	if s.OwnPodGroup != "" {
		return checkStagesInOneGang(s)
	}
	if s.Scheduling == nil {
		return nil
	}
	if s.OwnBackend() != "" {
		return checkOwnGang(s)
	}
	for _, role := range s.Roles {
		if !role.Late || role.Pods == 0 {
			continue
		}
		all, path := role.Group.Size(), s.Scheduling.Path
		early := all - role.Pods
		if minimum := s.Scheduling.MinAvailable; minimum != nil {
			if path = path.Child("minAvailable"); int64(*minimum) <= early || int64(*minimum) > all {
				continue
			}
		} else if !expectsOperatorGang(s, role) {
			continue
		}
		if early > 0 {
			return field.ErrorList{field.Forbidden(path.Field(),
				fmt.Sprintf("an operator's own gang of %d never starts, as the %s waits for the other %d; set minAvailable to %d", all, role.Name, early, early))}
		}
	}
	return nil
}

// checkOwnGang is for a PodGroup that the controller is sure to make. Its roles' minimums count too, unless
// their sum is above that of the whole.
func checkOwnGang(s *validation.Subject) field.ErrorList {
	var early, earlyMinimum, lateMinimum int64
	var late *workload.Role
	for _, role := range s.Roles {
		if minimum := s.Scheduling.Roles[role.Name]; !role.Late {
			early, earlyMinimum = early+role.Pods, earlyMinimum+minimum
		} else if role.Pods > 0 {
			late, lateMinimum = role, lateMinimum+minimum
		}
	}
	minimum := int64(*s.Scheduling.MinAvailable)
	starts := minimum <= early && (lateMinimum == 0 || minimum < earlyMinimum+lateMinimum)
	if late == nil || starts || earlyMinimum == 0 || minimum > late.Group.Size() {
		return nil
	}
	return field.ErrorList{field.Forbidden(s.Scheduling.Path.Child("minAvailable").Field(),
		fmt.Sprintf("the gang of %d never starts: it counts %s, which is created only once others run; set this to %d", minimum, validation.Excerpt(late.Name), earlyMinimum))}
}

// expectsOperatorGang says whether the user named a scheduler for which Muster makes no gang.
func expectsOperatorGang(s *validation.Subject, role *workload.Role) bool {
	scheduler := role.Template.Spec.SchedulerName
	return s.PlannedGang(role) == nil && scheduler != "" && scheduler != corev1.DefaultSchedulerName
}
