package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkSubgroupSize finds subgroups that do not divide their group.
func checkSubgroupSize(s *subject) field.ErrorList {
	subgroups := s.constraints().Subgroups
	if subgroups == nil {
		return nil
	}
	if subgroups.Size == nil {
		return field.ErrorList{field.Required(subgroups.Path, "set how many pods each subgroup has")}
	}
	size, pods := int64(*subgroups.Size), s.Groups[0].Size()
	var problem string
	switch {
	case size < 1:
		problem = "must be 1 or more"
	case pods == 0: // The group's own size is at fault.
		return nil
	case size > pods:
		problem = fmt.Sprintf("must not be above the group's %d pods", pods)
	case subgroups.WithoutLeader && (pods-1)%size != 0:
		problem = fmt.Sprintf("must divide the %d pods beside the leader", pods-1)
	case pods%size != 0 && (pods-1)%size != 0:
		problem = fmt.Sprintf("must divide the group's %d pods, or the %d beside the leader", pods, pods-1)
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(subgroups.Path, size, problem)}
}
