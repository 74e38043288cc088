package spec

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var podPriorityRule = validation.Rule{
	ID: "pod-priority", Severity: validation.Warning, Check: validation.EachTemplate(checkPodPriority),
	Summary: "A template sets `priority` or `preemptionPolicy`, which the API server takes from a PriorityClass.",
	Remedy:  "Set `priorityClassName` instead.",
}

// It refuses a pod that says otherwise, and without a class only a default one can agree.
func checkPodPriority(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	spec := &s.CreatedPod(role).Spec
	if spec.PriorityClassName != "" {
		return nil
	}
	report := func(name string) {
		errs = append(errs, validation.Remark(role.TemplatePath.Child("spec", name).Field(),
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
