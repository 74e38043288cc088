package validation

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// generatedLength is how many characters the API server adds to generateName.
const generatedLength = 5

// checkNameSyntax finds a name that the kind refuses, however short it is.
func checkNameSyntax(s *subject) field.ErrorList {
	path, written := writtenName(s)
	if written == "" {
		return field.ErrorList{field.Required(path, "set name or generateName")}
	}
	c := s.constraints()
	for _, problem := range c.NameSyntax(s.Name()) {
		if !strings.HasPrefix(problem, "must be no more than") { // Another rule knows the real limit.
			return field.ErrorList{field.Invalid(path, written, clauses(withoutRegexp(problem), c.NameReason))}
		}
	}
	return nil
}

// writtenName returns the field that the name comes from, whether or not it has been generated yet.
func writtenName(s *subject) (*field.Path, string) {
	name, prefix := s.Name(), s.Meta.GenerateName
	if stem := len(name) - generatedLength; prefix != "" && stem > 0 && strings.HasPrefix(prefix, name[:stem]) {
		return field.NewPath("metadata", "generateName"), prefix
	}
	return field.NewPath("metadata", "name"), name
}
