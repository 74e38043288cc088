package spec

import (
	"fmt"
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var memoryLimitRule = validation.Rule{
	ID: "memory-limit", Severity: validation.Error, Check: validation.EachTemplate(checkMemoryLimit),
	Summary: "A memory limit is below 1 MiB, as `512m` is. The pod is admitted, and its container never starts.",
	Remedy:  "Write the unit as `Mi` or `Gi`.",
}

// tinyBytes is less than any process or file system can do with. A size below it has lost its unit, or has m for M.
const tinyBytes = 1 << 20

func checkMemoryLimit(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for path, resources := range requirementsOf(role) {
		limit, ofPod := resources.Limits[corev1.ResourceMemory], resources == role.Template.Spec.Resources
		if isTiny(limit) && (!ofPod || s.KeepsPodResources()) {
			errs = append(errs, field.Invalid(path.Child("resources", "limits").Key(string(corev1.ResourceMemory)).Field(), limit.String(),
				"no container can start with so little: "+describeTiny(limit)))
		}
	}
	return errs
}

// requirementsOf yields the resources of each container and of the pod, with the place that holds them.
func requirementsOf(role *workload.Role) iter.Seq2[*workload.Path, *corev1.ResourceRequirements] {
	return func(yield func(*workload.Path, *corev1.ResourceRequirements) bool) {
		for path, container := range role.Containers() {
			if !yield(path, &container.Resources) {
				return
			}
		}
		if resources := role.Template.Spec.Resources; resources != nil {
			yield(role.TemplatePath.Child("spec"), resources)
		}
	}
}

func isTiny(size resource.Quantity) bool {
	return size.Sign() > 0 && size.CmpInt64(tinyBytes) < 0
}

func describeTiny(size resource.Quantity) string {
	if number, milli := strings.CutSuffix(size.String(), "m"); milli {
		return "m means thousandths of a byte; did you mean " + number + "Mi?"
	}
	return fmt.Sprintf("it comes to %d bytes; use a unit such as Mi or Gi", size.Value())
}
