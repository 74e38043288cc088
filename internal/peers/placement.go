package peers

import (
	"slices"

	"github.com/muster-dev/muster/internal/kueue"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// PlacedByOthers says whether the kind's controller, Kueue or the TPU platform chooses a group's topology domain.
func PlacedByOthers(group *workload.Group) bool {
	return group.OwnPlacement != "" || slices.ContainsFunc(group.Roles, func(role *workload.Role) bool {
		return AnnotatedForPlacement(role.Template.Annotations)
	})
}

// AnnotatedForPlacement says whether a pod asks Kueue or the TPU platform to choose its topology domain.
func AnnotatedForPlacement(annotations map[string]string) bool {
	_, dynamic := annotations[tpu.SliceTopologyAnnotation]
	return dynamic || kueue.Places(annotations)
}
