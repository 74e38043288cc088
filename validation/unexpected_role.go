package validation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkUnexpectedRole finds roles that the kind accepts, and does nothing useful with.
func checkUnexpectedRole(s *subject) (errs field.ErrorList) {
	roles := s.constraints().Roles
	missing := checkMissingRole(s)
	for _, name := range roles.Blank {
		if path := roles.Path.Key(name); !hasField(missing, path) {
			errs = append(errs, remark(path, "nothing is written under this role, so it is dropped; fill it in or remove it"))
		}
	}
	if roles.Otherwise == "" {
		return errs
	}
	for _, role := range strangeRoles(s) {
		mended := roles.FoldsCase && slices.ContainsFunc(roles.Known, func(known string) bool { return strings.EqualFold(known, role.Name) })
		if path := role.Path.Field(); !mended && !hasField(missing, path) {
			errs = append(errs, remark(path, "unknown role: %s; %s", roles.Otherwise, roleAdvice(role.Name, roles.Known)))
		}
	}
	return errs
}
