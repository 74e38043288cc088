package tpu

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var tpuGenerationRule = validation.Rule{
	ID: "tpu-generation", Severity: validation.Warning, Check: validation.EachTemplate(checkTPUGeneration),
	Summary: "The TPU generation is unknown, or a topology that cannot be checked is not even well formed.",
	Remedy:  "Check the spelling. Ignore the warning for a generation that is newer than Muster.",
}

// It may be newer than the table.
func checkTPUGeneration(_ *validation.Subject, role *workload.Role) field.ErrorList {
	shape, found := tpu.ShapeOf(role.Template)
	if !found {
		return nil
	}
	known := tpu.GenerationOf(shape.Accelerator) != nil
	if !known && shape.Accelerator != "" {
		path := nodeLabelPath(role, tpu.AcceleratorLabel)
		if meant := tpu.GenerationMeant(shape.Accelerator); meant != nil {
			return field.ErrorList{validation.Remark(path, "no node has this label; TPU %s is %s", meant.Name, meant.Accelerators[0])}
		}
		return field.ErrorList{validation.Remark(path, "%s", validation.Clauses("unknown TPU generation, so its shape is not checked", validation.Meant(shape.Accelerator, tpu.Accelerators())))}
	}
	if _, err := tpu.ParseTopology(shape.Topology); err != nil && shape.Dynamic {
		return field.ErrorList{validation.Remark(role.TemplatePath.Child("metadata", "annotations").Key(tpu.SliceTopologyAnnotation).Field(), "%v", err)}
	} else if err != nil && !known && shape.Topology != "" {
		return field.ErrorList{validation.Remark(nodeLabelPath(role, tpu.TopologyLabel), "%v", err)}
	}
	return nil
}
