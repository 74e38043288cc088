package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkPodPriority finds fields that the API server fills in from a PriorityClass. It refuses a pod that
// says otherwise, and without a class only a default one can agree.
func checkPodPriority(s *subject, role *workload.Role) (errs field.ErrorList) {
	spec := &s.pod(role).Spec
	if spec.PriorityClassName != "" {
		return nil
	}
	report := func(name string) {
		errs = append(errs, remark(role.TemplatePath.Child("spec", name).Field(),
			"pods are refused unless the default PriorityClass has this value; set priorityClassName instead"))
	}
	if spec.Priority != nil && *spec.Priority != 0 {
		report("priority")
	}
	if spec.PreemptionPolicy != nil && *spec.PreemptionPolicy == corev1.PreemptNever {
		report("preemptionPolicy")
	}
	return errs
}
