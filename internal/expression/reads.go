package expression

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// path is a variable's name, and then the fields and constant keys that lead from it to one value.
type path []ref.Val

// pathsIn returns every path that an expression spells out, with the shorter ones on the way.
func pathsIn(checked *cel.Ast) (paths []path) {
	ast.PostOrderVisit(checked.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if p := pathOf(e); len(p) > 1 {
			paths = append(paths, p)
		}
	}))
	return paths
}

// pathOf returns nil for anything else.
func pathOf(e ast.Expr) path {
	var operand ast.Expr
	var key ref.Val
	switch e.Kind() {
	case ast.IdentKind:
		return path{types.String(e.AsIdent())}
	case ast.SelectKind:
		operand, key = e.AsSelect().Operand(), types.String(e.AsSelect().FieldName())
	case ast.CallKind:
		if call := e.AsCall(); slices.Contains([]string{operators.Index, operators.OptIndex, operators.OptSelect}, call.FunctionName()) {
			operand, key = call.Args()[0], call.Args()[1].AsLiteral()
		}
	default:
	}
	if key == nil {
		return nil
	}
	if parent := pathOf(operand); parent != nil {
		return append(parent, key)
	}
	return nil
}

// in returns nil where there is no such value.
func (p path) in(variables activation) ref.Val {
	root, _ := variables.ResolveName(string(p[0].(types.String)))
	value, _ := root.(ref.Val)
	for _, key := range p[1:] {
		holder, holds := value.(traits.Indexer)
		if !holds {
			return nil
		}
		value = holder.Get(key)
	}
	return value
}

// OnlyReadsMetadata says whether the expression is about nothing but a workload's name, labels and annotations.
func (p *Program) OnlyReadsMetadata() bool {
	metadata := []types.String{"name", "labels", "annotations", "namespace", "namespaceLabels"}
	return len(p.reads) > 0 && !slices.ContainsFunc(p.reads, func(read path) bool {
		field, _ := read[1].(types.String)
		return read[0] == types.String(workloadVariable) && !slices.Contains(metadata, field)
	})
}

// GoesFurther says whether an update adds to a violation that was there before: it raises a number that the
// expression names, turns such a flag on, or replaces such a text. What only a loop reads is not compared.
func (p *Program) GoesFurther(old, updated *Variables) bool {
	return slices.ContainsFunc(p.reads, func(read path) bool {
		was := read.in(activation{old, p.schema})
		switch is := read.in(activation{updated, p.schema}).(type) {
		case types.String:
			return is != "" && is != was
		case types.Bool:
			return is == types.True && was != types.True
		case types.Int:
			before, had := was.(types.Int)
			return had && is > before
		case apiservercel.Quantity:
			before, had := was.(apiservercel.Quantity)
			return had && is.Cmp(*before.Quantity) > 0
		}
		return false
	})
}
