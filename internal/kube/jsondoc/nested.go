package jsondoc

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime"
)

// Nested is a field of an envelope that holds an object. The zero value keeps only its bytes.
type Nested struct {
	// Raw is nil for a null.
	Raw []byte
	// Object is nil unless it was decoded along with the envelope.
	Object runtime.Object

	envelope  []byte
	newObject func() runtime.Object
}

// NestedIn returns a field that decodes its object in the same pass as the envelope, unless newObject returns nil.
// The envelope must be one of which HasHugeExponent is false.
func NestedIn(envelope []byte, newObject func() runtime.Object) Nested {
	return Nested{envelope: envelope, newObject: newObject}
}

// UnmarshalJSONFrom copies all that it keeps.
func (n *Nested) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	n.Raw, n.Object = nil, nil
	start := decoder.InputOffset()
	if decoder.PeekKind() == '{' && n.newObject != nil {
		n.Object = n.newObject()
	}
	if n.Object == nil {
		value, err := decoder.ReadValue()
		if value.Kind() != 'n' {
			n.Raw = bytes.Clone(value)
		}
		return err
	}
	err := json.UnmarshalDecode(decoder, n.Object)
	n.Raw = bytes.Clone(bytes.TrimLeft(n.envelope[start:decoder.InputOffset()], ": \t\r\n"))
	return err
}
