package expression

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// quantityValue copies, since comparing and adding can change a quantity.
func quantityValue(q resource.Quantity) ref.Val {
	return apiservercel.Quantity{Quantity: new(q.DeepCopy())}
}

// quantityFunctions lets an expression treat a resource as Kubernetes' own policies do, where it is a text.
// It also replaces the two functions that parse one, which may come from a user's annotation.
func quantityFunctions() []cel.EnvOption {
	quantity, text := []*cel.Type{apiservercel.QuantityType}, []*cel.Type{cel.StringType}
	return []cel.EnvOption{
		cel.Function("quantity",
			cel.Overload("quantity_to_quantity", quantity, apiservercel.QuantityType, cel.UnaryBinding(func(q ref.Val) ref.Val { return q })),
			cel.Overload("string_to_quantity", text, apiservercel.QuantityType, cel.UnaryBinding(parseQuantity))),
		cel.Function("isQuantity", cel.Overload("is_quantity_string", text, cel.BoolType, cel.UnaryBinding(func(text ref.Val) ref.Val {
			return types.Bool(!types.IsError(parseQuantity(text)))
		}))),
		cel.Function("string", cel.Overload("quantity_to_string", quantity, cel.StringType, cel.UnaryBinding(func(q ref.Val) ref.Val {
			return types.String(q.Value().(*resource.Quantity).String())
		}))),
	}
}

func parseQuantity(value ref.Val) ref.Val {
	const longest = 64
	text := string(value.(types.String))
	if len(text) > longest || jsondoc.HasHugeExponent([]byte(text)) {
		return types.NewErr("the quantity has too many digits")
	}
	q, err := resource.ParseQuantity(text)
	if err != nil {
		return types.NewErr("%q is no quantity", text)
	}
	return apiservercel.Quantity{Quantity: &q}
}

// totalsMap is Totals as a CEL value.
type totalsMap struct {
	traits.Mapper
	totals *Totals
}

func (s *schema) totalsValue(t *Totals) ref.Val {
	if t.converted == nil {
		named := make(map[ref.Val]ref.Val, len(t.Names))
		for _, name := range t.Names {
			named[types.String(name)], _ = t.amount(name)
		}
		t.converted = totalsMap{Mapper: types.NewRefValMap(s, named), totals: t}
	}
	return t.converted
}

// amount reports false for zero.
func (t *Totals) amount(name corev1.ResourceName) (ref.Val, bool) {
	q, err := t.Of(name)
	if err != nil {
		return types.WrapErr(err), true
	}
	return quantityValue(q), !q.IsZero()
}

func (m totalsMap) Find(key ref.Val) (ref.Val, bool) {
	amount, found := m.Mapper.Find(key)
	if name, isText := key.(types.String); isText && !found {
		return m.totals.amount(corev1.ResourceName(name))
	}
	return amount, found
}

func (m totalsMap) Get(key ref.Val) ref.Val {
	if amount, found := m.Find(key); found {
		return amount
	}
	return m.Mapper.Get(key)
}

func (m totalsMap) Contains(key ref.Val) ref.Val {
	amount, found := m.Find(key)
	if types.IsError(amount) {
		return amount
	}
	return types.Bool(found)
}
