package manifest

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// Header says which object a document holds. What is missing is empty.
type Header struct {
	APIVersion, Kind string
	// Name is generateName where there is no name.
	Name      string
	Namespace string
}

// GroupVersionKind returns the object's type.
func (h Header) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(h.APIVersion, h.Kind)
}

// Document is one YAML document, JSON value or item of a List. It need not be a Kubernetes object.
type Document struct {
	Header
	// JSON is what kubectl would send.
	JSON []byte

	section *section
	// path leads from the top of the section to the document, as in ".items[3]".
	path string
}

// File returns the name under which the document is reported.
func (d *Document) File() string {
	return d.section.start.File
}

// Source returns the template that Helm rendered the document from, or "".
func (d *Document) Source() string {
	return d.section.source
}

// readHeader copies, since a header outlives its document in a report, and a substring would keep all of that.
func readHeader(value gjson.Result) Header {
	metadata := value.Get("metadata")
	return Header{
		APIVersion: strings.Clone(value.Get("apiVersion").Str),
		Kind:       strings.Clone(value.Get("kind").Str),
		Name:       strings.Clone(cmp.Or(metadata.Get("name").String(), metadata.Get("generateName").Str)),
		Namespace:  strings.Clone(metadata.Get("namespace").String()),
	}
}

func newDocument(s *section, value gjson.Result, path string, header, implied Header) *Document {
	d := &Document{Header: header, JSON: []byte(value.Raw), section: s, path: path}
	if value.IsObject() && d.APIVersion == "" && d.Kind == "" && implied.Kind != "" {
		d.APIVersion, d.Kind = implied.APIVersion, implied.Kind
		typed := jsondoc.New(d.JSON)
		typed.Set([]string{"apiVersion"}, jsondoc.Marshal(d.APIVersion))
		typed.Set([]string{"kind"}, jsondoc.Marshal(d.Kind))
		d.JSON = typed.Bytes()
	}
	return d
}
