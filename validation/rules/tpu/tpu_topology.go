package tpu

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var tpuTopologyRule = validation.Rule{
	ID: "tpu-topology", Severity: validation.Error, Check: validation.EachTemplate(checkTPUTopology),
	Summary: "No slice of the TPU generation has this topology.",
	Remedy:  "Choose one of the generation's topologies.",
}

func checkTPUTopology(_ *validation.Subject, role *workload.Role) field.ErrorList {
	shape, found := tpu.ShapeOf(role.Template)
	generation := tpu.GenerationOf(shape.Accelerator)
	if !found || generation == nil || shape.Topology == "" || shape.Dynamic {
		return nil
	}
	if err := generation.Check(shape.Topology); err != nil {
		return field.ErrorList{field.Invalid(nodeLabelPath(role, tpu.TopologyLabel), shape.Topology, "no node has this topology: "+err.Error())}
	}
	return nil
}

// nodeLabelPath returns the place where a template asks for a node label.
func nodeLabelPath(role *workload.Role, label string) *field.Path {
	spec := role.TemplatePath.Field().Child("spec")
	if _, found := role.Template.Spec.NodeSelector[label]; found {
		return spec.Child("nodeSelector").Key(label)
	}
	return spec.Child("affinity", "nodeAffinity")
}

// hostSizes returns the numbers of chips that the slice's hosts come with, or nil where the table does not tell.
func hostSizes(shape tpu.Shape) []int64 {
	generation := tpu.GenerationOf(shape.Accelerator)
	if generation == nil || shape.Dynamic || generation.Check(shape.Topology) != nil {
		return nil
	}
	return generation.ChipsPerHost(shape.Topology)
}
