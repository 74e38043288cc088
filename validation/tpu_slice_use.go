package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// checkTPUSliceUse finds pods that do not match their slice, and may run all the same.
func checkTPUSliceUse(s *subject) field.ErrorList {
	errs := eachTemplate(partialHost)(s)
	for _, m := range sliceMismatches(s) {
		switch {
		case m.certain:
		case m.pods%m.Hosts() != 0:
			errs = append(errs, remark(m.path, "%s for a slice of %d hosts, which starts only with a process on each; check the count and topology",
				counted(float64(m.pods), "pod"), m.Hosts()))
		case !slices.ContainsFunc(m.Roles, arrangesOwnProcesses):
			errs = append(errs, remark(m.path, "%d pods fill %d slices, and nothing tells them which is theirs; give each group %d pods",
				m.pods, m.pods/m.Hosts(), m.Hosts()))
		}
	}
	return errs
}

func partialHost(_ *subject, role *workload.Role) field.ErrorList {
	shape, _ := tpu.ShapeOf(role.Template)
	sizes := hostSizes(shape)
	i := slices.IndexFunc(sizes, func(size int64) bool { return size >= shape.PodChips })
	if i < 0 || sizes[i] == shape.PodChips {
		return nil
	}
	return field.ErrorList{remark(chipsPath(role), "the pod asks for %d of its host's %d chips, and GKE gives a pod all or none; ask for %d", shape.PodChips, sizes[i], sizes[i])}
}
