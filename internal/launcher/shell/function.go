package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// A call is a function while it runs.
type call struct {
	returned outcome
	// shadowed holds what each local variable hides.
	shadowed map[string]variable
	guards   int
}

func (sh *shell) define(decl *syntax.FuncDecl) outcome {
	if decl.Name == nil {
		return sh.unknownCode()
	}
	if sh.functions == nil {
		sh.functions = map[string]*syntax.Stmt{}
	}
	body := decl.Body
	if earlier, ok := sh.functions[decl.Name.Value]; ok && earlier != body && sh.guards > 0 {
		body = nil
	}
	sh.functions[decl.Name.Value] = body
	return sh.succeeds()
}

func (sh *shell) callFunction(body *syntax.Stmt, args []word.Word, assigns []*syntax.Assign) outcome {
	if body == nil {
		return sh.unknownCode()
	}
	c := &call{shadowed: map[string]variable{positional: sh.get(positional)}, guards: sh.guards}
	for _, assign := range assigns {
		c.shadowed[assign.Name.Value] = sh.get(assign.Name.Value)
	}
	sh.vars = sh.prefixed(assigns).with(positional, array(args))

	caller := sh.call
	sh.call = c
	o := sh.statement(body)
	o = sh.either(o, c.returned)
	sh.call = caller

	sh.spend(len(c.shadowed))
	restore := func(vars *scope) *scope {
		for name, v := range c.shadowed {
			if vars != nil {
				vars = vars.with(name, v)
			}
		}
		return vars
	}
	return outcome{ok: restore(o.ok), failed: restore(o.failed), tested: o.tested}
}

// shadow makes a variable local to the running function.
func (sh *shell) shadow(name string) {
	if _, local := sh.call.shadowed[name]; local {
		return
	}
	sh.call.shadowed[name] = sh.get(name)
	if sh.guards > sh.call.guards { // On another path, the function may assign the caller's variable.
		sh.call.shadowed[name] = unknownVariable
	}
}

func (sh *shell) returnFrom(args []word.Word) outcome {
	if sh.call == nil {
		return sh.unknownCode()
	}
	succeeded := maybe
	if len(args) > 1 {
		succeeded = decimal(args[1].Text).truth().not()
	}
	sh.call.returned = sh.either(sh.call.returned, sh.answer(succeeded))
	sh.diverted = sh.diverted || succeeded != no && sh.guards > sh.call.guards
	return outcome{}
}
