package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/report"
)

// Diff writes a heading for each object, and a line for each addition.
func Diff(w io.Writer, objects []Object) error {
	sections := make([]string, len(objects))
	for i, object := range objects {
		lines := []string{report.Plain(object.heading())}
		for _, addition := range object.Additions {
			lines = append(lines, report.Plain(addition.line()))
		}
		sections[i] = strings.Join(lines, "\n") + "\n"
	}
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}

func (o Object) heading() string {
	heading := "# " + o.File + ": " + o.String()
	switch {
	case o.Created:
		return heading + ", which Muster creates"
	case len(o.Additions) == 0:
		return heading + ", to which Muster adds nothing"
	case o.Role != "":
		return heading + ", the first of the role " + o.Role
	}
	return heading
}

func (a Addition) line() string {
	value := string(a.Value)
	if strings.HasSuffix(a.Field, "["+api.AnnotationPlan+"]") {
		value = "..." // It is long, and all that it means shows on the pods.
	}
	if a.Policy == "" {
		return fmt.Sprintf("+ %s: %s", a.Field, value)
	}
	return fmt.Sprintf("+ %s: %s  # policy %s", a.Field, value, a.Policy)
}

type diff struct {
	Objects []Object `json:"objects"`
}

// DiffJSON writes the same for scripts.
func DiffJSON(w io.Writer, objects []Object) error {
	return report.WriteJSON(w, diff{Objects: append([]Object{}, objects...)})
}
