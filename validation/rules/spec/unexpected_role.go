package spec

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var unexpectedRoleRule = validation.Rule{
	ID: "unexpected-role", Severity: validation.Warning, Check: checkUnexpectedRole,
	Summary: "A role is empty, or has a name that the controller ignores or the framework does not know.",
	Remedy:  "Correct the name, or remove the role.",
}

func checkUnexpectedRole(s *validation.Subject) (errs field.ErrorList) {
	roles := s.Demands().Roles
	missing := checkMissingRole(s)
	for _, name := range roles.Blank {
		if path := roles.Path.Key(name); !validation.HasField(missing, path) {
			errs = append(errs, validation.Remark(path, "nothing is written under this role, so it is dropped; fill it in or remove it"))
		}
	}
	if roles.Otherwise == "" {
		return errs
	}
	for _, role := range strangeRoles(s) {
		mended := roles.FoldsCase && slices.ContainsFunc(roles.Known, func(known string) bool { return strings.EqualFold(known, role.Name) })
		if path := role.Path.Field(); !mended && !validation.HasField(missing, path) {
			errs = append(errs, validation.Remark(path, "unknown role: %s; %s", roles.Otherwise, roleAdvice(role.Name, roles.Known)))
		}
	}
	return errs
}
