package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkDoubtfulValue finds values that nothing refuses, and that do not do what they say.
func checkDoubtfulValue(s *subject) field.ErrorList {
	c := s.constraints()
	errs := slices.Concat(badChoices(c.Choices, true), breachedBounds(c.Bounds, true), danglingReferences(c.References, true))
	if len(errs) == 0 {
		return nil
	}
	return notAmong(append(checkFieldValue(s), checkReplicaCount(s)...), errs)
}
