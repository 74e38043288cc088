package manifest

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// maxFaults bounds the faults of one sort in one document, as the API server does for unknown fields.
const maxFaults = 100

// Faults are what is wrong with a document's form.
type Faults struct {
	// Malformed holds values that cannot be decoded. With any, the decoded object is of no use.
	Malformed field.ErrorList
	Unknown   field.ErrorList
	Duplicate field.ErrorList
}

// Object is a pointer to a type with an apiVersion and a kind.
type Object interface{ GetObjectKind() schema.ObjectKind }

// DecodePart is Decode for the value at a path of an object.
func DecodePart[T any](path *field.Path, data []byte, into *T) Faults {
	return decode(data, into, &place{path: path, goType: reflect.TypeFor[T]()})
}

// Decode fills an object as the API server would, and reports what that would refuse or drop.
func (d *Document) Decode(into Object) Faults {
	if len(d.JSON) > maxObjectBytes {
		return Faults{Malformed: field.ErrorList{fault(field.NewPath("spec"),
			fmt.Sprintf("the object is larger than the %d MiB that the API server accepts; move data out of it", maxObjectBytes>>20))}}
	}
	top := &place{goType: indirect(reflect.TypeOf(into))}
	faults := decode(d.JSON, into, top)
	if d.section.repeatsKeys {
		if layout := d.Layout(); layout.top != nil {
			duplicates := layout.duplicates(layout.top, top)
			faults.Duplicate = duplicates[:min(len(duplicates), maxFaults)]
		}
	}
	return faults
}

// decode inspects only where it must. The decoder is quicker, but it stops at the first bad value, and
// does not always say where that is.
func decode[T any](data []byte, into T, top *place) (f Faults) {
	if jsondoc.Clean(data, into) {
		return f
	}
	inspect := sync.OnceFunc(func() { f.inspect(gjson.ParseBytes(data), top) })
	if jsondoc.HasHugeExponent(data) {
		if inspect(); len(f.Malformed) > 0 {
			return f
		}
	}
	unknown, err := kjson.UnmarshalStrict(data, into, kjson.DisallowUnknownFields)
	if err != nil || len(unknown) > 0 {
		inspect()
	}
	if err != nil && len(f.Malformed) == 0 {
		f.Malformed = field.ErrorList{fault(field.NewPath("spec"), err.Error())}
	}
	return f
}

func (f *Faults) inspect(value gjson.Result, at *place) {
	switch {
	case at.goType == nil:
		if len(f.Unknown) < maxFaults && !inStatus(at) {
			f.Unknown = append(f.Unknown, fault(at.path, "unknown field"+suggest(at)))
		}
	case value.IsObject() && (at.is(reflect.Struct) || at.is(reflect.Map)):
		for key, entry := range value.ForEach {
			f.inspect(entry, at.child(key.Str))
		}
	case value.IsArray() && at.is(reflect.Slice):
		for i, item := range value.Array() {
			f.inspect(item, at.item(i))
		}
	case len(f.Malformed) < maxFaults:
		if !fits(value.Raw, at.goType) {
			f.Malformed = append(f.Malformed, fault(at.path, mismatch(value, at.goType)))
		}
	}
}

func fits(value string, t reflect.Type) bool {
	if t == reflect.TypeFor[resource.Quantity]() && jsondoc.HasHugeExponent([]byte(value)) {
		return false
	}
	return kjson.UnmarshalCaseSensitivePreserveInts([]byte(value), reflect.New(t).Interface()) == nil
}

// inStatus tells what a controller wrote, which may be newer than our types, from what the user wrote.
func inStatus(at *place) bool {
	return at.path.Root().String() == "status" && at.parent.parent != nil
}

func fault(path *field.Path, detail string) *field.Error {
	return field.Invalid(path, field.OmitValueType{}, detail)
}
