package manifest

import (
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"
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

// Decode fills an object as the API server would, and reports what that would refuse or drop.
func (d *Document) Decode(into runtime.Object) Faults {
	if len(d.JSON) > maxObjectBytes {
		return Faults{Malformed: field.ErrorList{fault(field.NewPath("spec"),
			fmt.Sprintf("the object is larger than the %d MiB that the API server accepts; move data out of it", maxObjectBytes>>20))}}
	}
	var faults Faults
	top := &place{goType: indirect(reflect.TypeOf(into))}
	// The decoder is quick, but it stops at the first bad value, and does not always say where that is.
	unknown, err := kjson.UnmarshalStrict(d.JSON, into, kjson.DisallowUnknownFields)
	if err != nil || len(unknown) > 0 {
		faults.inspect(gjson.ParseBytes(d.JSON), top)
	}
	if err != nil && len(faults.Malformed) == 0 {
		faults.Malformed = field.ErrorList{fault(field.NewPath("spec"), err.Error())}
	}
	if d.section.repeatsKeys {
		if node := d.Layout().top; node != nil {
			duplicates := d.section.duplicates(node, top)
			faults.Duplicate = duplicates[:min(len(duplicates), maxFaults)]
		}
	}
	return faults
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
		if err := kjson.UnmarshalCaseSensitivePreserveInts([]byte(value.Raw), reflect.New(at.goType).Interface()); err != nil {
			f.Malformed = append(f.Malformed, fault(at.path, mismatch(value, at.goType)))
		}
	}
}

// inStatus tells what a controller wrote, which may be newer than our types, from what the user wrote.
func inStatus(at *place) bool {
	return at.path.Root().String() == "status" && at.parent.parent != nil
}

func fault(path *field.Path, detail string) *field.Error {
	return field.Invalid(path, field.OmitValueType{}, detail)
}

func mismatch(value gjson.Result, want reflect.Type) string {
	message := "must be " + describeType(want) + ", not " + describeValue(value)
	switch scalar := value.Type != gjson.JSON; {
	case want.Kind() == reflect.String && scalar:
		return message + "; put it in quotes"
	case value.Type == gjson.String && kjson.UnmarshalCaseSensitivePreserveInts([]byte(value.Str), reflect.New(want).Interface()) == nil:
		return message + "; remove the quotes"
	case want.Kind() == reflect.Slice && value.IsObject():
		return message + `; start each item with "- "`
	}
	return message
}

func describeType(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return "a quantity such as 2, 500m or 16Gi"
	case reflect.TypeFor[intstr.IntOrString]():
		return "a whole number or text"
	case reflect.TypeFor[metav1.Time]():
		return "a time such as 2030-01-31T12:00:00Z"
	case reflect.TypeFor[metav1.Duration]():
		return "a duration such as 90s"
	}
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return fmt.Sprintf("a whole number of at most %d bits", t.Bits())
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "a map"
	default:
		return "a " + t.Kind().String()
	}
}

func describeValue(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "a map"
	case value.IsArray():
		return "a list"
	case value.IsBool():
		return "the boolean " + value.Raw
	case value.Type == gjson.Number:
		return "the number " + value.Raw
	default:
		return fmt.Sprintf("the text %.60q", value.Str)
	}
}
