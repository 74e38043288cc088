package validation

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/names"
)

// Remark is a finding that needs no value beside its text, as suits a warning.
func Remark(path *field.Path, format string, args ...any) *field.Error {
	return field.Invalid(path, field.OmitValueType{}, fmt.Sprintf(format, args...))
}

// Excerpt quotes the start of a user's text, so that a warning stays one short line.
func Excerpt(text string) string {
	const longest = 40
	if len(text) > longest {
		return strconv.Quote(strings.ToValidUTF8(text[:longest], "") + "...")
	}
	return strconv.Quote(text)
}

// Clauses joins the parts of a message that are not empty.
func Clauses(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Meant suggests the candidate of which a name looks like a mistyping, if there is one.
func Meant(name string, candidates []string) string {
	alike := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool { return !names.Resembles(name, candidate) })
	if nearest := names.Nearest(name, alike); nearest != "" {
		return "did you mean " + Excerpt(nearest) + "?"
	}
	return ""
}

// WithoutRegexp cuts the examples and the regular expression from one of Kubernetes' syntax messages.
func WithoutRegexp(message string) string {
	if strings.Contains(message, "regex used for validation") {
		message, _, _ = strings.Cut(message, " (e.g. ")
	}
	return message
}

// Reword makes an error of the API server fit to show: no dump of a struct, and always something to do.
func Reword(err *field.Error) {
	err.Detail = WithoutRegexp(err.Detail)
	if text, ok := err.BadValue.(string); ok {
		err.Detail = Clauses(err.Detail, Unrendered(text))
	}
	switch reflect.Indirect(reflect.ValueOf(err.BadValue)).Kind() {
	case reflect.Struct, reflect.Map, reflect.Slice:
		err.BadValue = field.OmitValueType{}
	default:
	}
	if err.Detail == "" {
		err.Detail = bareRemedies[err.Type]
	}
}

var bareRemedies = map[field.ErrorType]string{
	field.ErrorTypeRequired:  "set it, or check the spelling of its key",
	field.ErrorTypeDuplicate: "another entry has it too; change or remove one",
	field.ErrorTypeNotFound:  "the pod declares nothing of this name; declare it, or correct the name",
}

// LongestDetail is as much of one of the API server's messages as fits into a warning.
const LongestDetail = 80

// CannotRead says why an object that a workload names is not known, and what to do.
func CannotRead(kind, name string, err error) string {
	switch {
	case errors.Is(err, facts.ErrNotFound):
		return fmt.Sprintf("the %s %q does not exist, so create it first", kind, name)
	case errors.Is(err, facts.ErrNotGiven):
		return fmt.Sprintf("add the %s %q to the inputs, or pass --cluster", kind, name)
	}
	return fmt.Sprintf("Muster cannot read the %s %q: %v", kind, name, err)
}
