package spec

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var containerNameRule = validation.Rule{
	ID: "container-name", Severity: validation.Error, Check: checkContainerName,
	Summary: "No container has the name by which the controller finds the framework's.",
	Remedy:  "Rename the main container.",
}

func checkContainerName(s *validation.Subject) (errs field.ErrorList) {
	name := s.Demands().Container
	named := func(container corev1.Container) bool { return container.Name == name }
	for _, role := range s.Roles {
		if containers := role.Template.Spec.Containers; name != "" && !role.Ignored && len(containers) > 0 && !slices.ContainsFunc(containers, named) {
			errs = append(errs, field.Required(role.TemplatePath.Child("spec", "containers").Field(),
				fmt.Sprintf("the controller sets up only a container named %q; give the main one that name", name)))
		}
	}
	return errs
}
