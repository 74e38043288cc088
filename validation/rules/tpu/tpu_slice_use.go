package tpu

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var tpuSliceUseRule = validation.Rule{
	ID: "tpu-slice-use", Severity: validation.Warning, Check: checkTPUSliceUse,
	Summary: "Pods take part of a host, fill several slices in one group, or differ from the hosts where their own variables may make up for it.",
	Remedy:  "Ask for all of a host's chips, and give each group one slice.",
}

func checkTPUSliceUse(s *validation.Subject) field.ErrorList {
	errs := validation.EachTemplate(partialHost)(s)
	for _, m := range sliceMismatches(s) {
		switch {
		case m.certain:
		case m.pods%m.Hosts() != 0:
			errs = append(errs, validation.Remark(m.path, "%s for a slice of %d hosts, which starts only with a process on each; check the count and topology",
				words.Count(m.pods, "pod"), m.Hosts()))
		case !slices.ContainsFunc(m.Roles, arrangesOwnProcesses):
			errs = append(errs, validation.Remark(m.path, "%d pods fill %d slices, and nothing tells them which is theirs; give each group %d pods",
				m.pods, m.pods/m.Hosts(), m.Hosts()))
		}
	}
	return errs
}

func partialHost(_ *validation.Subject, role *workload.Role) field.ErrorList {
	shape, _ := tpu.ShapeOf(role.Template)
	sizes := hostSizes(shape)
	i := slices.IndexFunc(sizes, func(size int64) bool { return size >= shape.PodChips })
	if i < 0 || sizes[i] == shape.PodChips {
		return nil
	}
	return field.ErrorList{validation.Remark(chipsPath(role), "the pod asks for %d of its host's %d chips, and GKE gives a pod all or none; ask for %d", shape.PodChips, sizes[i], sizes[i])}
}
