package render

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"go.yaml.in/yaml/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/muster-dev/muster/internal/report"
)

// YAML writes one document for each object.
func YAML(w io.Writer, objects []Object) error {
	if len(objects) == 0 {
		return nil
	}
	buffered := bufio.NewWriter(w)
	encoder := yaml.NewEncoder(buffered)
	for _, object := range objects {
		// Not JSONToYAML, which parses JSON as YAML and so fails on characters that only JSON allows.
		var value any
		if err := kjson.UnmarshalCaseSensitivePreserveInts(object.whole, &value); err != nil {
			return err
		}
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return errors.Join(encoder.Close(), buffered.Flush())
}

type list struct {
	metav1.TypeMeta
	Items []json.RawMessage `json:"items"`
}

// JSON writes one List.
func JSON(w io.Writer, objects []Object) error {
	items := make([]json.RawMessage, len(objects))
	for i, object := range objects {
		items[i] = object.whole
	}
	return report.WriteJSON(w, list{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, Items: items})
}
