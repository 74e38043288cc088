package tpu

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var tpuChipsRule = validation.Rule{
	ID: "tpu-chips", Severity: validation.Error, Check: validation.EachTemplate(checkTPUChips),
	Summary: "A pod asks for more TPU chips than one host has.",
	Remedy:  "Ask for one host's chips, and run one pod for each host.",
}

func checkTPUChips(_ *validation.Subject, role *workload.Role) field.ErrorList {
	shape, _ := tpu.ShapeOf(role.Template)
	most := largestHost(shape)
	if most == 0 || shape.PodChips <= most {
		return nil
	}
	return field.ErrorList{field.Invalid(chipsPath(role), shape.PodChips,
		fmt.Sprintf("the pod asks for more chips than the %d of one host; ask for %d, and run one pod for each host", most, most))}
}

// largestHost returns the most chips that a host of the slice can have, or zero where the table does not tell.
func largestHost(shape tpu.Shape) (most int64) {
	if sizes := hostSizes(shape); sizes != nil {
		return slices.Max(sizes)
	}
	if generation := tpu.GenerationOf(shape.Accelerator); generation != nil && shape.Topology == "" {
		for _, topology := range generation.Shapes {
			most = max(most, slices.Max(generation.ChipsPerHost(topology)))
		}
	}
	return most
}

// chipsPath returns the resources of the role's first container with chips.
func chipsPath(role *workload.Role) *field.Path {
	return role.TemplatePath.Field().Child("spec", "containers").Index(tpu.Containers(&role.Template.Spec)[0]).Child("resources")
}
