package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// expanded returns $X.
func (v variable) expanded() word.Word {
	if v.presence == absent {
		return word.Unknown
	}
	return v.value
}

// list returns ${X[@]}.
func (v variable) list() []word.Word {
	if v.elements != nil || v.presence == removed {
		return v.elements
	}
	return []word.Word{v.expanded()}
}

// element returns ${X[i]}. A word that is unknown may stand for several, so those after it have no known index.
func (v variable) element(i number) variable {
	list := v.list()
	switch {
	case !i.known || i.value < 0 || !allKnown(list[:min(i.value, int64(len(list)))]):
		return unknownVariable
	case i.value >= int64(len(list)):
		return variable{presence: removed}
	}
	return text(list[i.value])
}

// missing reports whether ${X-d} takes its default, or with orEmpty ${X:-d}.
func (v variable) missing(orEmpty bool) truth {
	if v.presence != present {
		return yes
	}
	if empty := isEmpty(v.value); orEmpty || empty == maybe {
		return empty
	}
	return no
}

func isEmpty(w word.Word) truth {
	if w.Text != "" && strings.Trim(w.Text, word.Gap) == "" {
		return maybe
	}
	return truthOf(w.Text == "")
}

func (e *expansion) parameter(p *syntax.ParamExp, quoted bool) {
	if p.Param == nil || p.Excl || p.Slice != nil || p.Repl != nil {
		e.write(word.Gap)
		return
	}
	name := p.Param.Value
	if index, ok := p.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		e.all(p, e.get(name).list(), index.Lit() == "*", quoted)
		return
	}
	if name == "@" || name == "*" {
		e.all(p, e.get(positional).list(), name == "*", quoted)
		return
	}
	switch v := e.parameterValue(name, p.Index); {
	case p.Length:
		e.write(word.Gap)
	case p.Exp != nil:
		e.operate(p, v, quoted)
	default:
		e.value(v.expanded(), quoted)
	}
}

func (sh *shell) parameterValue(name string, index syntax.ArithmExpr) variable {
	switch n := decimal(name); {
	case index != nil:
		v := sh.get(name)
		sh.spend(len(v.elements) / 8)
		return v.element(sh.arithmetic(index))
	case syntax.ValidName(name):
		return sh.get(name)
	case name == "#":
		return text(word.Word{Text: sh.count(sh.get(positional).list())})
	case n.known:
		v := sh.get(positional)
		sh.spend(len(v.elements) / 8)
		return v.element(number{value: n.value - 1, known: true})
	}
	return unknownVariable
}

func (sh *shell) count(list []word.Word) string {
	if !sh.spend(len(list)/8) || !allKnown(list) {
		return word.Gap
	}
	return strconv.Itoa(len(list))
}

// all adds each element of an array.
func (e *expansion) all(p *syntax.ParamExp, list []word.Word, star, quoted bool) {
	if p.Length {
		e.write(e.count(list))
		return
	}
	if p.Exp != nil || star && e.vars.assigned("IFS").inherited == nil {
		e.write(word.Gap)
		return
	}
	joined := e.purpose != asFields || star && quoted
	if joined {
		e.write("")
	}
	for i, element := range list {
		if !e.spend(1) {
			return
		}
		if i > 0 && joined {
			e.write(" ")
		} else if i > 0 {
			e.finish()
		}
		e.value(element, quoted)
	}
}

// operate carries out ${X:-d} and its like.
func (e *expansion) operate(p *syntax.ParamExp, v variable, quoted bool) {
	switch op := p.Exp.Op; op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		e.choose(v.missing(op == syntax.DefaultUnsetOrNull), p.Exp.Word, v.value, quoted)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		e.choose(v.missing(op == syntax.AlternateUnsetOrNull).not(), p.Exp.Word, word.Word{}, quoted)
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if v.missing(op == syntax.AssignUnsetOrNull) == yes {
			v = text(e.whole(p.Exp.Word))
			e.set(p.Param.Value, v)
		}
		e.value(v.value, quoted)
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		e.value(v.expanded(), quoted)
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		e.value(e.trim(v.expanded(), e.pattern(p.Exp.Word), op), quoted)
	default:
		e.write(word.Gap)
	}
}

// choose adds the operand if it is taken, and otherwise the value.
func (e *expansion) choose(taken truth, operand *syntax.Word, value word.Word, quoted bool) {
	switch taken {
	case yes:
		if quoted {
			e.write("")
		}
		e.parts(operand, quoted, true)
	case no:
		e.value(value, quoted)
	case maybe:
		before := e.vars
		e.guards++
		e.whole(operand) // It may assign.
		e.guards--
		e.vars = e.merge(before, e.vars)
		e.value(value.With(word.Gap), quoted)
	}
}
