package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var subgroupSizeRule = validation.Rule{
	ID: "subgroup-size", Severity: validation.Error, Check: checkSubgroupSize,
	Summary: "The subgroup size is missing, or does not divide the group.",
	Remedy:  "Choose a divisor of the group's size, or of that less the leader.",
}

func checkSubgroupSize(s *validation.Subject) field.ErrorList {
	subgroups := s.Demands().Subgroups
	switch {
	case subgroups.Problem() == "":
		return nil
	case subgroups.Size == nil:
		return field.ErrorList{field.Required(subgroups.Path, subgroups.Problem())}
	}
	return field.ErrorList{field.Invalid(subgroups.Path, int64(*subgroups.Size), subgroups.Problem())}
}
