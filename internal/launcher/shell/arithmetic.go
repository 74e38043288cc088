package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

type number struct {
	value int64
	known bool
}

func known(value int64) number { return number{value: value, known: true} }

func (n number) String() string {
	if !n.known {
		return word.Gap
	}
	return strconv.FormatInt(n.value, 10)
}

func (n number) truth() truth {
	if !n.known {
		return maybe
	}
	return truthOf(n.value != 0)
}

func (t truth) number() number { return [...]number{no: known(0), yes: known(1), maybe: {}}[t] }

func decimal(text string) number { return inBase(text, 10) }

func inBase(text string, base int) number {
	if text == "" || text[0] > '9' { // Spares making an error for each name.
		return number{}
	}
	value, err := strconv.ParseInt(text, base, 64)
	if err != nil {
		return number{}
	}
	return known(value)
}

// constant reads a number as arithmetic does, where a leading zero means octal.
func constant(text string) number {
	if digits, ok := strings.CutPrefix(text, "10#"); ok {
		return decimal(digits)
	}
	if strings.HasPrefix(strings.TrimLeft(text, "+-"), "0") {
		return inBase(text, 8)
	}
	return decimal(text)
}

// arithmetic evaluates an expression, which may be nil.
func (sh *shell) arithmetic(expression syntax.ArithmExpr) number {
	defer sh.leave()
	if !sh.enter() {
		return number{}
	}
	switch x := expression.(type) {
	case *syntax.Word:
		operand := sh.whole(x).Text
		if syntax.ValidName(operand) {
			operand = sh.get(operand).expanded().Text
		}
		return constant(operand)
	case *syntax.ParenArithm:
		return sh.arithmetic(x.X)
	case *syntax.UnaryArithm:
		return sh.unaryArithmetic(x)
	case *syntax.BinaryArithm:
		return sh.binaryArithmetic(x)
	}
	return number{}
}

func (sh *shell) unaryArithmetic(x *syntax.UnaryArithm) number {
	n := sh.arithmetic(x.X)
	switch x.Op {
	case syntax.Plus:
		return n
	case syntax.Minus:
		return calculate(known(0), syntax.Sub, n)
	case syntax.Not:
		return n.truth().not().number()
	case syntax.Inc:
		sh.store(x.X, calculate(n, syntax.Add, known(1)))
	case syntax.Dec:
		sh.store(x.X, calculate(n, syntax.Sub, known(1)))
	}
	return number{}
}

var compoundAssignments = map[syntax.BinAritOperator]syntax.BinAritOperator{
	syntax.AddAssgn: syntax.Add, syntax.SubAssgn: syntax.Sub, syntax.MulAssgn: syntax.Mul, syntax.QuoAssgn: syntax.Quo,
	syntax.RemAssgn: syntax.Rem, syntax.AndAssgn: syntax.And, syntax.OrAssgn: syntax.Or, syntax.XorAssgn: syntax.Xor,
	syntax.ShlAssgn: syntax.Shl, syntax.ShrAssgn: syntax.Shr,
}

func (sh *shell) binaryArithmetic(x *syntax.BinaryArithm) number {
	if x.Op == syntax.Assgn {
		return sh.store(x.X, sh.arithmetic(x.Y))
	}
	if op, ok := compoundAssignments[x.Op]; ok {
		return sh.store(x.X, calculate(sh.arithmetic(x.X), op, sh.arithmetic(x.Y)))
	}
	left := sh.arithmetic(x.X)
	switch x.Op {
	case syntax.AndArit:
		return and(left.truth(), sh.perhaps(x.Y).truth()).number()
	case syntax.OrArit:
		return or(left.truth(), sh.perhaps(x.Y).truth()).number()
	case syntax.TernQuest:
		choices, ok := x.Y.(*syntax.BinaryArithm)
		if !ok {
			return number{}
		}
		return [...]number{yes: sh.perhaps(choices.X), no: sh.perhaps(choices.Y), maybe: {}}[left.truth()]
	}
	return calculate(left, x.Op, sh.arithmetic(x.Y))
}

// perhaps evaluates an operand that the shell may skip.
func (sh *shell) perhaps(x syntax.ArithmExpr) number {
	before := sh.vars
	n := sh.arithmetic(x)
	sh.vars = sh.merge(before, sh.vars)
	return n
}

func (sh *shell) store(target syntax.ArithmExpr, n number) number {
	if name, ok := target.(*syntax.Word); ok && syntax.ValidName(name.Lit()) {
		sh.set(name.Lit(), text(word.Word{Text: n.String(), Origin: sh.origin}))
	} else {
		sh.vars = sh.vars.forget()
	}
	return n
}

func calculate(left number, op syntax.BinAritOperator, right number) number {
	a, b := left.value, right.value
	if !left.known || !right.known || b == 0 && (op == syntax.Quo || op == syntax.Rem) {
		return number{}
	}
	switch op {
	case syntax.Add:
		return known(a + b)
	case syntax.Sub:
		return known(a - b)
	case syntax.Mul:
		return known(a * b)
	case syntax.Quo:
		return known(a / b)
	case syntax.Rem:
		return known(a % b)
	case syntax.Eql:
		return truthOf(a == b).number()
	case syntax.Neq:
		return truthOf(a != b).number()
	case syntax.Lss:
		return truthOf(a < b).number()
	case syntax.Leq:
		return truthOf(a <= b).number()
	case syntax.Gtr:
		return truthOf(a > b).number()
	case syntax.Geq:
		return truthOf(a >= b).number()
	}
	return number{}
}

var exprOperators = map[string]syntax.BinAritOperator{
	"+": syntax.Add, "-": syntax.Sub, "*": syntax.Mul, "/": syntax.Quo, "%": syntax.Rem,
}

// expr returns what the program of that name prints.
func expr(left, op, right string) number {
	return calculate(decimal(left), exprOperators[op], decimal(right))
}
