package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/words"
)

// explain turns the compiler's first complaint into one line, with what was probably meant.
func explain(issue *cel.Error, env *cel.Env, s *schema, text string) error {
	const longest = 300 // A syntax error lists every token that could have come.
	message := words.Cut(strings.TrimSuffix(issue.Message, " (in container '')"), longest)
	if name, undeclared := strings.CutPrefix(message, "undeclared reference to "); undeclared {
		message += variableHint(strings.Trim(name, "'"))
	} else if name, undefined := strings.CutPrefix(message, "undefined field "); undefined {
		message += fieldHint(strings.Trim(name, "'"), env, s, text)
	} else if strings.Contains(message, "no matching overload") && strings.Contains(message, "Quantity") {
		message += "; a quantity has isLessThan(), isGreaterThan(), asInteger() and asApproximateFloat()"
	}
	if issue.Location == nil || issue.Location.Line() < 1 {
		return errors.New(message)
	}
	return fmt.Errorf("line %d, column %d: %s", issue.Location.Line(), issue.Location.Column()+1, message)
}

func variableHint(name string) string {
	switch meant := names.Meant(name, []string{workloadVariable, roleVariable, containerVariable}); {
	case meant == name:
		return "; it needs forEach: " + name
	case meant != "":
		return "; did you mean " + meant + "?"
	case name == "object" || name == "self":
		return "; the variables are workload, role and container"
	}
	return ""
}

// fieldHint checks the expression again, since only the provider learns of which type a field was asked.
func fieldHint(name string, env *cel.Env, s *schema, text string) string {
	spy := &missingFields{schema: s, owners: map[string]string{}}
	if env, err := env.Extend(cel.CustomTypeProvider(spy)); err == nil {
		env.Compile(text)
	}
	fields, found := s.FindStructFieldNames(spy.owners[name])
	if !found {
		return ""
	}
	if i := slices.IndexFunc(fields, func(f string) bool { return s.structs[spy.owners[name]].fields[f].fields[name].shape != nil }); i >= 0 {
		return fmt.Sprintf("; did you mean %s.%s?", fields[i], name)
	}
	if meant := names.Meant(name, fields); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return fmt.Sprintf("; a %s has %s", spy.owners[name], words.Join(fields, "and"))
}

// missingFields notes, for each field that is not found, the type that it was first looked for in.
type missingFields struct {
	*schema
	owners map[string]string
}

func (m *missingFields) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	fieldType, found := m.schema.FindStructFieldType(name, field)
	if !found && m.owners[field] == "" {
		m.owners[field] = name
	}
	return fieldType, found
}
