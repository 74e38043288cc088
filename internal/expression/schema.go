package expression

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// schema shows Go types to CEL under their JSON names, and reads values in place. CEL's own support for Go types
// knows no inlined struct and no quantity, and that of Kubernetes needs an OpenAPI document.
type schema struct {
	// Provider and adapter serve all other types.
	types.Provider
	adapter types.Adapter

	shapes  map[reflect.Type]*shape
	structs map[string]*shape
}

// shape is one Go type as CEL sees it.
type shape struct {
	celType *types.Type
	convert func(reflect.Value) ref.Val
	// fields is set for a struct.
	fields map[string]structField
}

type structField struct {
	*shape
	index []int
}

func newSchema(provider types.Provider, adapter types.Adapter) *schema {
	s := &schema{Provider: provider, adapter: adapter, structs: map[string]*shape{}}
	s.shapes = map[reflect.Type]*shape{
		reflect.TypeFor[resource.Quantity]():  leaf(apiservercel.QuantityType, quantityValue),
		reflect.TypeFor[metav1.Time]():        leaf(types.TimestampType, func(t metav1.Time) ref.Val { return types.Timestamp{Time: t.Time} }),
		reflect.TypeFor[intstr.IntOrString](): leaf(types.DynType, intOrStringValue),
		reflect.TypeFor[*Totals]():            leaf(types.NewMapType(types.StringType, apiservercel.QuantityType), s.totalsValue),
	}
	s.describe(reflect.TypeFor[*Workload]())
	return s
}

func leaf[T any](celType *types.Type, convert func(T) ref.Val) *shape {
	return &shape{celType: celType, convert: func(v reflect.Value) ref.Val {
		typed, _ := reflect.TypeAssert[T](v)
		return convert(typed)
	}}
}

// describe adds a type, and all that it leads to. It is not called once the schema is shared.
func (s *schema) describe(t reflect.Type) *shape {
	if s.shapes[t] != nil {
		return s.shapes[t]
	}
	described := &shape{}
	s.shapes[t] = described
	switch t.Kind() {
	case reflect.Bool:
		described.celType, described.convert = types.BoolType, func(v reflect.Value) ref.Val { return types.Bool(v.Bool()) }
	case reflect.Int32, reflect.Int64:
		described.celType, described.convert = types.IntType, func(v reflect.Value) ref.Val { return types.Int(v.Int()) }
	case reflect.String:
		described.celType, described.convert = types.StringType, func(v reflect.Value) ref.Val { return types.String(v.String()) }
	case reflect.Slice:
		described.celType = types.NewListType(s.describe(t.Elem()).celType)
		described.convert = func(v reflect.Value) ref.Val { return types.NewDynamicList(s, v.Interface()) }
	case reflect.Map:
		described.celType = types.NewMapType(s.describe(t.Key()).celType, s.describe(t.Elem()).celType)
		described.convert = func(v reflect.Value) ref.Val { return types.NewDynamicMap(s, v.Interface()) }
	case reflect.Pointer:
		target := s.describe(t.Elem())
		described.celType, described.convert = target.celType, func(v reflect.Value) ref.Val { return target.convert(v.Elem()) }
	case reflect.Func:
		*described = *s.describe(t.Out(0)) // An object calls it, and converts the result.
	case reflect.Struct:
		described.celType, described.fields, s.structs[t.Name()] = types.NewObjectType(t.Name()), map[string]structField{}, described
		described.convert = func(v reflect.Value) ref.Val { return &object{shape: described, value: v} }
		s.addFields(described, t, nil)
	default:
		described.celType, described.convert = types.DynType, func(v reflect.Value) ref.Val { return s.adapter.NativeToValue(v.Interface()) }
	}
	return described
}

func (s *schema) addFields(to *shape, t reflect.Type, parent []int) {
	for f := range t.Fields() {
		index := slices.Concat(parent, f.Index)
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			s.addFields(to, f.Type, index)
		case name != "" && name != "-":
			to.fields[name] = structField{shape: s.describe(f.Type), index: index}
		}
	}
}

func (s *schema) NativeToValue(value any) ref.Val {
	if converted, isConverted := value.(ref.Val); isConverted {
		return converted
	}
	if known := s.shapes[reflect.TypeOf(value)]; known != nil {
		return known.convert(reflect.ValueOf(value))
	}
	return s.adapter.NativeToValue(value)
}

func (s *schema) FindStructType(name string) (*types.Type, bool) {
	if known := s.structs[name]; known != nil {
		return types.NewTypeTypeWithParam(known.celType), true
	}
	return s.Provider.FindStructType(name)
}

func (s *schema) FindStructFieldNames(name string) ([]string, bool) {
	if known := s.structs[name]; known != nil {
		return slices.Sorted(maps.Keys(known.fields)), true
	}
	return s.Provider.FindStructFieldNames(name)
}

func (s *schema) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	known := s.structs[name]
	if known == nil {
		return s.Provider.FindStructFieldType(name, field)
	}
	if f, found := known.fields[field]; found {
		return &types.FieldType{Type: f.celType}, true
	}
	return nil, false
}
