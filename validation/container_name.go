package validation

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkContainerName finds roles that lack the container in which the controller expects the framework.
func checkContainerName(s *subject) (errs field.ErrorList) {
	name := s.constraints().Container
	named := func(container corev1.Container) bool { return container.Name == name }
	for _, role := range s.Roles {
		if containers := role.Template.Spec.Containers; name != "" && !role.Ignored && len(containers) > 0 && !slices.ContainsFunc(containers, named) {
			errs = append(errs, field.Required(role.TemplatePath.Child("spec", "containers").Field(),
				fmt.Sprintf("the controller sets up only a container named %q; give the main one that name", name)))
		}
	}
	return errs
}
