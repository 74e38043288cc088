package expression

import (
	"fmt"
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// object is a struct as a CEL value. An unset text, list or map reads as empty. Where the type tells unset from
// zero, reading an unset field fails, as it does in Kubernetes: an unset allowPrivilegeEscalation is not false.
type object struct {
	shape *shape
	value reflect.Value
}

func (o *object) Get(name ref.Val) ref.Val {
	f, value, failure := o.field(name)
	switch {
	case failure != nil:
		return failure
	case value.Kind() == reflect.Pointer && value.IsNil():
		return types.NewErr("%s is not set; test it with has()", name)
	}
	return f.convert(value)
}

func (o *object) IsSet(name ref.Val) ref.Val {
	_, value, failure := o.field(name)
	switch {
	case failure != nil:
		return failure
	case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
		return types.Bool(value.Len() > 0)
	}
	return types.Bool(!value.IsZero())
}

func (o *object) field(name ref.Val) (f structField, value reflect.Value, failure ref.Val) {
	text, _ := name.(types.String)
	f, found := o.shape.fields[string(text)]
	if !found {
		return f, value, types.NewErr("no such field: %v", name)
	}
	if value = o.value.FieldByIndex(f.index); value.Kind() != reflect.Func {
		return f, value, nil
	}
	results := value.Call(nil)
	if err, failed := results[1].Interface().(error); failed {
		return f, value, types.WrapErr(err)
	}
	return f, results[0], nil
}

func (o *object) Equal(other ref.Val) ref.Val {
	that, isObject := other.(*object)
	switch {
	case !isObject || that.shape != o.shape:
		return types.False
	case o.value.CanAddr() && that.value.CanAddr() && o.value.Addr().Equal(that.value.Addr()):
		return types.True
	case o.value.Type() == reflect.TypeFor[Role]():
		return types.False // Each role exists once.
	}
	return types.Bool(equality.Semantic.DeepEqual(o.Value(), that.Value()))
}

func (o *object) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("a %s cannot become a %s", o.shape.celType, to)
}

func (o *object) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return o.shape.celType
	}
	return types.NewErr("a %s cannot become a %s", o.shape.celType, to.TypeName())
}

func (o *object) Type() ref.Type {
	return o.shape.celType
}

func (o *object) Value() any {
	return o.value.Interface()
}

func intOrStringValue(value intstr.IntOrString) ref.Val {
	if value.Type == intstr.String {
		return types.String(value.StrVal)
	}
	return types.Int(value.IntVal)
}
