package spec

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var duplicateRoleRule = validation.Rule{
	ID: "duplicate-role", Severity: validation.Error, Check: checkDuplicateRole,
	Summary: "Two roles have one name, differ only by case, or exclude each other.",
	Remedy:  "Merge them, or rename one.",
}

func checkDuplicateRole(s *validation.Subject) (errs field.ErrorList) {
	roles := s.Demands().Roles
	var rival *workload.Role
	for _, role := range s.Roles {
		if original := originalOf(s, role); original != nil {
			err := field.Duplicate(role.Path.Field(), role.Name)
			err.Detail = "the controller takes this for " + original.Path.String() + "; merge the two, or rename one"
			errs = append(errs, err)
		}
		if slices.Contains(roles.Rivals, role.Name) {
			if rival != nil {
				errs = append(errs, field.Forbidden(role.Path.Field(), "this is another name for "+rival.Name+"; keep one of the two"))
			}
			rival = role
		}
	}
	return errs
}

// originalOf returns the role that this one repeats, or nil. Among equals, the one spelt as the kind
// spells it is the original, or else the first.
func originalOf(s *validation.Subject, role *workload.Role) *workload.Role {
	roles := s.Demands().Roles
	var original *workload.Role
	for _, other := range s.Roles {
		same := other.Name == role.Name || roles.FoldsCase && strings.EqualFold(other.Name, role.Name)
		if same && (original == nil || slices.Contains(roles.Known, other.Name)) {
			original = other
		}
	}
	if original == role {
		return nil
	}
	return original
}
