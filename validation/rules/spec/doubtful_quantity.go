package spec

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var doubtfulQuantityRule = validation.Rule{
	ID: "doubtful-quantity", Severity: validation.Warning, Check: validation.EachTemplate(checkDoubtfulQuantity),
	Summary: "A memory request or a storage size is next to nothing, or CPUs come in millions: a slip in the unit.",
	Remedy:  "Write sizes in `Mi` or `Gi`, and fractions of a CPU in `m`.",
}

func checkDoubtfulQuantity(_ *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	report := func(path *field.Path, size resource.Quantity) {
		errs = append(errs, validation.Remark(path, "is next to nothing: %s", describeTiny(size)))
	}
	for path, resources := range requirementsOf(role) {
		errs = append(errs, megaCPUs(path, resources)...)
		for _, name := range []corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
			switch limit, request := resources.Limits[name], resources.Requests[name]; {
			case isTiny(limit) && name == corev1.ResourceMemory: // That is an error.
			case isTiny(limit):
				report(path.Child("resources", "limits").Key(string(name)).Field(), limit)
			case isTiny(request):
				report(path.Child("resources", "requests").Key(string(name)).Field(), request)
			}
		}
	}
	for i := range role.Template.Spec.Volumes {
		// A small scratch volume makes sense, and a fraction of a byte does not.
		if dir := role.Template.Spec.Volumes[i].EmptyDir; dir != nil && dir.SizeLimit != nil && isTiny(*dir.SizeLimit) && strings.HasSuffix(dir.SizeLimit.String(), "m") {
			report(role.TemplatePath.Field().Child("spec", "volumes").Index(i).Child("emptyDir", "sizeLimit"), *dir.SizeLimit)
		}
	}
	return errs
}

// megaCPUs finds the opposite slip: M where m was meant.
func megaCPUs(path *workload.Path, resources *corev1.ResourceRequirements) field.ErrorList {
	const million = 1_000_000
	list, cpus := "requests", resources.Requests[corev1.ResourceCPU]
	if cpus.CmpInt64(million) < 0 {
		list, cpus = "limits", resources.Limits[corev1.ResourceCPU]
	}
	if cpus.CmpInt64(million) < 0 {
		return nil
	}
	return field.ErrorList{validation.Remark(path.Child("resources", list).Key(string(corev1.ResourceCPU)).Field(),
		"comes to millions of CPUs; for thousandths of one, the unit is m")}
}
