package render

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/cli/parallel"
	"github.com/muster-dev/muster/internal/cli/report"
)

// YAML writes one document for each object.
func YAML(ctx context.Context, w io.Writer, objects iter.Seq[Object]) error {
	type document struct {
		text []byte
		err  error
	}
	documents := parallel.Map(ctx, objects, func(o Object) int { return len(o.whole) }, func(o Object) document {
		text, err := toYAML(o.whole)
		return document{text, err}
	})
	out, separator := bufio.NewWriter(w), ""
	for d := range documents {
		if d.err != nil {
			return d.err
		}
		if _, err := out.WriteString(separator + string(d.text)); err != nil {
			return err
		}
		separator = "---\n"
	}
	return out.Flush()
}

type list struct {
	metav1.TypeMeta
	Items []json.RawMessage `json:"items"`
}

// JSON writes one List.
func JSON(w io.Writer, objects iter.Seq[Object]) error {
	shell := list{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, Items: []json.RawMessage{}}
	return report.WriteJSONList(w, shell, "items", func(yield func(json.RawMessage) bool) {
		objects(func(o Object) bool { return yield(o.whole) })
	})
}
