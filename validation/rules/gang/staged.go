package gang

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

// checkStagesInOneGang is for a controller that makes one PodGroup of all stages.
func checkStagesInOneGang(s *validation.Subject) field.ErrorList {
	for _, role := range s.Roles {
		if after := role.Group.After; len(after) > 0 && role.Total() > 0 {
			return field.ErrorList{validation.Remark(role.Path.Child("dependsOn").Field(),
				"the controller's own gang counts %s, which waits for %s, so it never starts; drop the podGroupPolicy for Muster's gangs",
				validation.Excerpt(role.Name), validation.Excerpt(after[0].Role))}
		}
	}
	return nil
}
