package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkUnknownRole finds roles that the kind refuses.
func checkUnknownRole(s *subject) (errs field.ErrorList) {
	roles := s.constraints().Roles
	if roles.Otherwise != "" {
		return nil
	}
	for _, role := range strangeRoles(s) {
		errs = append(errs, field.Invalid(role.Path.Field(), role.Name, "there is no such role; "+roleAdvice(role.Name, roles.Known)))
	}
	return errs
}

// strangeRoles returns the roles whose names are not known as they are written, less duplicates.
func strangeRoles(s *subject) (strange []*workload.Role) {
	known := s.constraints().Roles.Known
	for _, role := range s.Roles {
		if len(known) > 0 && !slices.Contains(known, role.Name) && originalOf(s, role) == nil {
			strange = append(strange, role)
		}
	}
	return strange
}

func roleAdvice(name string, known []string) string {
	return cmp.Or(meant(name, known), "use "+anyOf(known))
}
