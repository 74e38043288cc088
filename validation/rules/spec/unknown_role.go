package spec

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var unknownRoleRule = validation.Rule{
	ID: "unknown-role", Severity: validation.Error, Check: checkUnknownRole,
	Summary: "The kind refuses a role of this name. Case matters.",
	Remedy:  "Use one of the kind's role names.",
}

func checkUnknownRole(s *validation.Subject) (errs field.ErrorList) {
	roles := s.Demands().Roles
	if roles.Otherwise != "" {
		return nil
	}
	for _, role := range strangeRoles(s) {
		errs = append(errs, field.Invalid(role.Path.Field(), role.Name, "there is no such role; "+roleAdvice(role.Name, roles.Known)))
	}
	return errs
}

// strangeRoles returns the roles whose names are not known as they are written, less duplicates.
func strangeRoles(s *validation.Subject) (strange []*workload.Role) {
	known := s.Demands().Roles.Known
	for _, role := range s.Roles {
		if len(known) > 0 && !slices.Contains(known, role.Name) && originalOf(s, role) == nil {
			strange = append(strange, role)
		}
	}
	return strange
}

func roleAdvice(name string, known []string) string {
	return cmp.Or(validation.Meant(name, known), "use "+words.Join(known, "or"))
}
