package spec

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var nameSyntaxRule = validation.Rule{
	ID: "name-syntax", Severity: validation.Error, Check: checkNameSyntax,
	Summary: "The name is missing, or has a form that the kind or the names derived from it do not allow.",
	Remedy:  "Use lower-case letters, digits and dashes, and start with a letter.",
}

// generatedLength is how many characters the API server adds to generateName.
const generatedLength = 5

func checkNameSyntax(s *validation.Subject) field.ErrorList {
	path, written := writtenName(s)
	if written == "" {
		return field.ErrorList{field.Required(path, "set name or generateName")}
	}
	c := s.Demands()
	for _, problem := range c.NameSyntax(s.Name()) {
		if !strings.HasPrefix(problem, "must be no more than") { // Another rule knows the real limit.
			return field.ErrorList{field.Invalid(path, written, validation.Clauses(validation.WithoutRegexp(problem), cmp.Or(validation.Unrendered(written), c.NameReason)))}
		}
	}
	return nil
}

// writtenName returns the field that the name comes from, whether or not it has been generated yet.
func writtenName(s *validation.Subject) (*field.Path, string) {
	name, prefix := s.Name(), s.Meta.GenerateName
	if stem := len(name) - generatedLength; prefix != "" && stem > 0 && strings.HasPrefix(prefix, name[:stem]) {
		return field.NewPath("metadata", "generateName"), prefix
	}
	return field.NewPath("metadata", "name"), name
}
