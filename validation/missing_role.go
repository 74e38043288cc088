package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/workload"
)

// checkMissingRole finds a workload that lacks a role it needs, or has none at all.
func checkMissingRole(s *subject) (errs field.ErrorList) {
	roles := s.constraints().Roles
	for _, required := range roles.Required {
		if slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return role.Name == required.Name }) {
			continue
		}
		misspelt := slices.IndexFunc(s.Roles, func(role *workload.Role) bool { return apiserver.Resembles(role.Name, required.Name) })
		switch {
		case misspelt < 0:
			errs = append(errs, field.Required(roles.Path.Key(required.Name), required.Reason+"; add this role"))
		case roles.Otherwise != "": // Or else the name is refused in its own right.
			role := s.Roles[misspelt]
			errs = append(errs, field.Invalid(role.Path.Field(), role.Name, "the controller needs a role named exactly "+required.Name+"; rename it"))
		}
	}
	if len(s.Roles) == 0 && len(errs) == 0 {
		return field.ErrorList{field.Required(roles.Path, clauses("there is nothing to run", "add "+cmp.Or(anyOf(roles.Known), "an entry")))}
	}
	return errs
}
