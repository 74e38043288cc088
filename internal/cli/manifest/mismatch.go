package manifest

import (
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// mismatch says why a value does not fit a type, and what usually mends that.
func mismatch(value gjson.Result, want reflect.Type) string {
	message := "must be " + describeType(want) + ", not " + describeValue(value)
	switch scalar := value.Type != gjson.JSON; {
	case want.Kind() == reflect.String && scalar:
		return message + "; put it in quotes"
	case value.Type == gjson.String && fits(value.Str, want):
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
