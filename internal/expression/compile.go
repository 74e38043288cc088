package expression

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/google/cel-go/cel"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// Program is a compiled expression. Goroutines may share it.
type Program struct {
	program cel.Program
	schema  *schema
	source  source
	reads   []path
}

type source struct {
	text    string
	forEach v1alpha1.Scope
}

// compiled leads from a source to a weak.Pointer[Program]. So an expression is compiled once for as long as
// a policy holds it, however often that is checked, loaded or put into a new set.
var compiled sync.Map

// Compile checks an expression's syntax, types and cost. The error gives the place in it, and the reason.
func Compile(text string, forEach v1alpha1.Scope) (*Program, error) {
	key := source{text, cmp.Or(forEach, v1alpha1.ScopeWorkload)}
	if known, found := compiled.Load(key); found {
		if p := known.(weak.Pointer[Program]).Value(); p != nil {
			return p, nil
		}
	}
	p, err := compile(key)
	if err != nil {
		return nil, err
	}
	entry := weak.Make(p)
	compiled.Store(key, entry)
	runtime.AddCleanup(p, func(key source) { compiled.CompareAndDelete(key, entry) }, key)
	return p, nil
}

func compile(s source) (*Program, error) {
	all, err := loadEnvironments()
	if err != nil {
		return nil, err
	}
	env := all.forEach[s.forEach]
	if env == nil {
		return nil, fmt.Errorf("forEach cannot be %q", s.forEach)
	}
	checked, issues := env.Compile(s.text)
	if issues.Err() != nil {
		return nil, explain(issues.Errors()[0], env, all.schema, s.text)
	}
	if result := checked.OutputType(); !result.IsExactType(cel.BoolType) {
		return nil, fmt.Errorf("must give true or false, and gives %s", cel.FormatCELType(result))
	}
	if err := checkCost(env, checked, s.forEach); err != nil {
		return nil, err
	}
	program, err := env.Program(checked, cel.InterruptCheckFrequency(stepsBetweenChecks))
	if err != nil {
		return nil, err
	}
	return &Program{program: program, schema: all.schema, source: s, reads: pathsIn(checked)}, nil
}

// NeedsNamespace says whether the expression may look at the labels of a namespace.
func (p *Program) NeedsNamespace() bool {
	return strings.Contains(p.source.text, "namespaceLabels")
}

// NeedsQueues says whether it may look at a workload's queues.
func (p *Program) NeedsQueues() bool {
	return strings.Contains(p.source.text, "queue")
}
