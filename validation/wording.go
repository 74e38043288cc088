package validation

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/names"
)

// remark is a finding that needs no value beside its text, as suits a warning.
func remark(path *field.Path, format string, args ...any) *field.Error {
	return field.Invalid(path, field.OmitValueType{}, fmt.Sprintf(format, args...))
}

// excerpt quotes the start of a user's text, so that a warning stays one short line.
func excerpt(text string) string {
	const longest = 40
	if len(text) > longest {
		return strconv.Quote(strings.ToValidUTF8(text[:longest], "") + "...")
	}
	return strconv.Quote(text)
}

// shortened cuts one of the API server's messages, so that it fits into a warning.
func shortened(detail string) string {
	const longest = 80
	if letters := []rune(detail); len(letters) > longest {
		return string(letters[:longest-len("...")]) + "..."
	}
	return detail
}

// clauses joins the parts of a message that are not empty.
func clauses(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// anyOf lists names as "a, b or c".
func anyOf(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// meant suggests the candidate of which a name looks like a mistyping, if there is one.
func meant(name string, candidates []string) string {
	alike := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool { return !apiserver.Resembles(name, candidate) })
	if nearest := names.Nearest(name, alike); nearest != "" {
		return "did you mean " + excerpt(nearest) + "?"
	}
	return ""
}

// withoutRegexp cuts the examples and the regular expression from one of Kubernetes' syntax messages.
func withoutRegexp(message string) string {
	if strings.Contains(message, "regex used for validation") {
		message, _, _ = strings.Cut(message, " (e.g. ")
	}
	return message
}

// reword makes an error of the API server fit to show: no dump of a struct, and always something to do.
func reword(err *field.Error) {
	err.Detail = withoutRegexp(err.Detail)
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
