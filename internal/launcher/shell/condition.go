package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

func or(a, b truth) truth {
	if a == yes || b == yes {
		return yes
	}
	return max(a, b)
}

func and(a, b truth) truth { return or(a.not(), b.not()).not() }

var comparisons = map[string]syntax.BinAritOperator{
	"-eq": syntax.Eql, "-ne": syntax.Neq, "-lt": syntax.Lss, "-le": syntax.Leq, "-gt": syntax.Gtr, "-ge": syntax.Geq,
}

// test decides the command test, or [.
func (sh *shell) test(args []word.Word) truth {
	operands := args[1:]
	if args[0].Text == "[" {
		if args[len(args)-1].Text != "]" {
			return maybe
		}
		operands = operands[:len(operands)-1]
	}
	if len(operands) == 4 || len(operands) == 3 && (operands[1].Text == "-z" || operands[1].Text == "-n") {
		if operands[0].Text == "!" {
			return sh.compare(operands[1:]).not()
		}
	}
	return sh.compare(operands)
}

func (sh *shell) compare(operands []word.Word) truth {
	switch {
	case len(operands) == 1:
		return isEmpty(operands[0]).not()
	case len(operands) == 2:
		return unaryTest(operands[0].Text, operands[1])
	case len(operands) != 3 || !allKnown(operands):
		return maybe
	}
	switch left, op, right := operands[0].Text, operands[1].Text, operands[2].Text; {
	case op == "=" || op == "==" && sh.bash:
		return truthOf(left == right)
	case op == "!=":
		return truthOf(left != right)
	default:
		return calculate(decimal(left), comparisons[op], decimal(right)).truth()
	}
}

func unaryTest(op string, operand word.Word) truth {
	switch op {
	case "-z":
		return isEmpty(operand)
	case "-n":
		return isEmpty(operand).not()
	}
	return maybe
}

// testExpression decides what stands in [[ ]].
func (sh *shell) testExpression(expression syntax.TestExpr) truth {
	defer sh.leave()
	if !sh.enter() {
		return maybe
	}
	switch x := expression.(type) {
	case *syntax.Word:
		return isEmpty(sh.whole(x)).not()
	case *syntax.ParenTest:
		return sh.testExpression(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return sh.negatedTest(x.X)
		}
		if operand, ok := x.X.(*syntax.Word); ok {
			return unaryTest(x.Op.String(), sh.whole(operand))
		}
	case *syntax.BinaryTest:
		return sh.binaryTest(x)
	}
	return maybe
}

// The parser groups ! a && b and a && b || c to the right, unlike bash, so such mixtures are left undecided.
func connective(x syntax.TestExpr) (syntax.BinTestOperator, bool) {
	if test, ok := x.(*syntax.BinaryTest); ok && (test.Op == syntax.AndTest || test.Op == syntax.OrTest) {
		return test.Op, true
	}
	return 0, false
}

func (sh *shell) negatedTest(x syntax.TestExpr) truth {
	if _, mixed := connective(x); mixed {
		return maybe
	}
	return sh.testExpression(x).not()
}

func (sh *shell) binaryTest(x *syntax.BinaryTest) truth {
	switch x.Op {
	case syntax.AndTest:
		if op, _ := connective(x.Y); op == syntax.OrTest {
			return maybe
		}
		return and(sh.testExpression(x.X), sh.testExpression(x.Y))
	case syntax.OrTest:
		return or(sh.testExpression(x.X), sh.testExpression(x.Y))
	case syntax.TsReMatch:
		sh.set("BASH_REMATCH", text(word.Unknown))
		return maybe
	}
	left, leftOK := x.X.(*syntax.Word)
	right, rightOK := x.Y.(*syntax.Word)
	switch {
	case !leftOK || !rightOK:
		return maybe
	case x.Op == syntax.TsMatch || x.Op == syntax.TsMatchShort:
		return sh.matches(sh.whole(left), sh.pattern(right))
	case x.Op == syntax.TsNoMatch:
		return sh.matches(sh.whole(left), sh.pattern(right)).not()
	}
	return calculate(sh.arithmetic(left), comparisons[x.Op.String()], sh.arithmetic(right)).truth()
}
