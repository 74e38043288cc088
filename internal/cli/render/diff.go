package render

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/cli/report"
)

// Diff writes a heading for each object, and a line for each addition.
func Diff(w io.Writer, objects iter.Seq[Object]) error {
	out, separator := bufio.NewWriter(w), ""
	for object := range objects {
		if _, err := fmt.Fprintln(out, separator+report.Plain(object.heading())); err != nil {
			return err
		}
		for _, addition := range object.Additions {
			fmt.Fprintln(out, report.Plain(addition.line()))
		}
		separator = "\n"
	}
	return out.Flush()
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
func DiffJSON(w io.Writer, objects iter.Seq[Object]) error {
	return report.WriteJSONList(w, diff{Objects: []Object{}}, "objects", objects)
}
