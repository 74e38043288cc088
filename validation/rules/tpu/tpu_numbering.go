package tpu

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var tpuNumberingRule = validation.Rule{
	ID: "tpu-numbering", Severity: validation.Warning, Check: checkTPUNumbering,
	Summary: "The controller sets the TPU variables itself, and gets them wrong for this shape.",
	Remedy:  "Let the subgroup size divide the pods with TPUs, give all pods the same TPU containers, and init containers none.",
}

func checkTPUNumbering(s *validation.Subject) (errs field.ErrorList) {
	var numbered []*workload.Role
	var pods int64
	for _, role := range s.Roles {
		containers := role.Template.Spec.Containers
		if i := slices.IndexFunc(containers, tpu.HasChips); i >= 0 && role.Group.OwnTPUVariables && !role.Idle() && !podspec.Sets(&containers[i], tpu.EnvWorkerID, tpu.EnvWorkerHostnames) {
			numbered, pods = append(numbered, role), pods+role.Pods
		}
	}
	subgroups := s.Demands().Subgroups
	switch {
	case pods == 0:
		return nil
	case subgroups == nil:
		return unevenContainers(numbered)
	case subgroups.Problem() != "" || pods%s.SubgroupSize == 0:
		return nil
	case numbered[0].FirstIndex == 0:
		return field.ErrorList{validation.Remark(subgroups.Path, "with the leader, %d pods have TPUs, so their ids and host lists are wrong; take the leader's TPUs away", pods)}
	default:
		return field.ErrorList{validation.Remark(subgroups.Path, "only %d pods have TPUs, so the last host list names a pod that does not exist; add 1 to size", pods)}
	}
}

// unevenContainers covers the controller's counting each container with chips as one process on every host.
func unevenContainers(roles []*workload.Role) (errs field.ErrorList) {
	inLeader := len(tpu.Containers(&roles[0].Template.Spec))
	for _, role := range roles {
		spec := role.TemplatePath.Field().Child("spec")
		if j := slices.IndexFunc(role.Template.Spec.InitContainers, tpu.HasChips); j >= 0 {
			errs = append(errs, validation.Remark(spec.Child("initContainers").Index(j).Child("resources"),
				"an init container with TPUs counts as one more worker on each host, which never joins; remove its TPUs"))
		}
		if here := len(tpu.Containers(&role.Template.Spec)); here != inLeader {
			errs = append(errs, validation.Remark(spec.Child("containers"),
				"%d have TPUs here and %d in the leader, so the pods get different host lists; use the same number", here, inLeader))
		}
	}
	return errs
}
