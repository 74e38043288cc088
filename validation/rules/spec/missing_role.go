package spec

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var missingRoleRule = validation.Rule{
	ID: "missing-role", Severity: validation.Error, Check: checkMissingRole,
	Summary: "A role that the kind needs is missing, or there is no role at all.",
	Remedy:  "Add the role.",
}

func checkMissingRole(s *validation.Subject) (errs field.ErrorList) {
	roles := s.Demands().Roles
	for _, required := range roles.Required {
		if slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return role.Name == required.Name }) {
			continue
		}
		misspelt := slices.IndexFunc(s.Roles, func(role *workload.Role) bool { return names.Resembles(role.Name, required.Name) })
		switch {
		case misspelt < 0:
			errs = append(errs, field.Required(roles.Path.Key(required.Name), required.Reason+"; add this role"))
		case roles.Otherwise != "": // Or else the name is refused in its own right.
			role := s.Roles[misspelt]
			errs = append(errs, field.Invalid(role.Path.Field(), role.Name, "the controller needs a role named exactly "+required.Name+"; rename it"))
		}
	}
	if len(s.Roles) == 0 && len(errs) == 0 && len(s.Demands().Mismatches) == 0 && !s.Guest && (s.Source == nil || s.Made != nil) {
		return field.ErrorList{field.Required(roles.Path, validation.Clauses("there is nothing to run", "add "+cmp.Or(words.Join(roles.Known, "or"), "an entry")))}
	}
	return errs
}
