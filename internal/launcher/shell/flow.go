package shell

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"
)

// An outcome is the variables after a command, if it succeeds and if it fails. Either is nil if it cannot.
type outcome struct {
	ok, failed *scope
	// tested is set if failing is an answer to a question, and no accident.
	tested bool
}

func (o outcome) undecided() bool { return o.ok != nil && o.failed != nil }

func (sh *shell) succeeds() outcome { return outcome{ok: sh.vars} }
func (sh *shell) mayFail() outcome  { return outcome{ok: sh.vars, failed: sh.vars} }

func (sh *shell) answer(t truth) outcome {
	o := outcome{tested: true}
	if t != no {
		o.ok = sh.vars
	}
	if t != yes {
		o.failed = sh.vars
	}
	return o
}

func (sh *shell) after(o outcome) *scope { return sh.merge(o.ok, o.failed) }

func (sh *shell) either(a, b outcome) outcome {
	o := outcome{ok: sh.merge(a.ok, b.ok), tested: a.tested || b.tested}
	if o.failed = o.ok; a.failed != a.ok || b.failed != b.ok {
		o.failed = sh.merge(a.failed, b.failed)
	}
	return o
}

// branch runs statements on the path that has those variables, if there is one.
func (sh *shell) branch(vars *scope, guarded bool, stmts ...*syntax.Stmt) outcome {
	if guarded {
		sh.guards++
		defer func() { sh.guards-- }()
	}
	o := outcome{ok: vars}
	for _, stmt := range stmts {
		if vars = sh.after(o); vars == nil {
			break
		}
		sh.vars = vars
		o = sh.statement(stmt)
		if sh.errExit && o.failed != nil && len(sh.loops) > 0 {
			sh.exits = true // Under set -e, a loop can be written to end by failing.
		}
	}
	return o
}

func (sh *shell) statement(stmt *syntax.Stmt) outcome {
	defer sh.leave()
	if !sh.enter() {
		return outcome{}
	}
	if stmt.Background {
		sub := sh.subshell()
		if !sub.ends(sub.command(stmt.Cmd)) && sh.guards == 0 {
			sh.endlessJob = true
		}
		return sh.succeeds()
	}
	o := sh.command(stmt.Cmd)
	if stmt.Negated {
		return outcome{ok: o.failed, failed: o.ok, tested: true}
	}
	return o
}

func (sh *shell) command(cmd syntax.Command) outcome {
	switch cmd := cmd.(type) {
	case nil: // Redirections alone.
		return sh.mayFail()
	case *syntax.CallExpr:
		return sh.simpleCommand(cmd)
	case *syntax.DeclClause:
		return sh.declare(cmd)
	case *syntax.BinaryCmd:
		return sh.binary(cmd)
	case *syntax.Block:
		return sh.branch(sh.vars, false, cmd.Stmts...)
	case *syntax.Subshell:
		return sh.apart(cmd.Stmts...)
	case *syntax.IfClause:
		return sh.ifClause(cmd, false)
	case *syntax.CaseClause:
		return sh.caseClause(cmd)
	case *syntax.WhileClause:
		return sh.whileClause(cmd)
	case *syntax.ForClause:
		return sh.forClause(cmd)
	case *syntax.FuncDecl:
		return sh.define(cmd)
	case *syntax.TestClause:
		return sh.bashAnswer(sh.testExpression(cmd.X))
	case *syntax.ArithmCmd:
		return sh.bashAnswer(sh.arithmetic(cmd.X).truth())
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			if _, quoted := expr.(*syntax.Word); quoted {
				return sh.unknownCode()
			}
			sh.arithmetic(expr)
		}
		return sh.answer(maybe)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.statement(cmd.Stmt)
		}
	}
	return sh.unknownCode()
}

// unknownCode stands for code that is out of sight, and runs in this shell.
func (sh *shell) unknownCode() outcome {
	sh.vars, sh.exits = sh.vars.forget(), true
	return sh.mayFail()
}

func (sh *shell) bashAnswer(t truth) outcome {
	if !sh.bash {
		t = maybe
	}
	return sh.answer(t)
}

func (sh *shell) binary(cmd *syntax.BinaryCmd) outcome {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		sh.apart(cmd.X)
		o := sh.apart(cmd.Y)
		if sh.after(o) == nil {
			return o
		}
		return outcome{ok: sh.vars, failed: sh.vars, tested: o.tested} // With pipefail, either side decides.
	}
	x := sh.statement(cmd.X)
	if cmd.Op == syntax.AndStmt {
		y := sh.branch(x.ok, x.undecided() && x.tested, cmd.Y)
		return sh.either(y, outcome{failed: x.failed, tested: x.tested && x.failed != nil})
	}
	y := sh.branch(x.failed, x.undecided(), cmd.Y)
	return sh.either(outcome{ok: x.ok}, y)
}

func (sh *shell) subshell() *shell {
	sh.spend(len(sh.functions) + len(sh.opaque))
	return &shell{
		walk: sh.walk, vars: sh.vars, origin: sh.origin, bash: sh.bash, errExit: sh.errExit, allExport: sh.allExport,
		functions: maps.Clone(sh.functions), opaque: maps.Clone(sh.opaque),
	}
}

// apart runs statements in a subshell.
func (sh *shell) apart(stmts ...*syntax.Stmt) outcome {
	return sh.await(sh.subshell(), stmts)
}

// await runs another shell to its end. This one's variables stay as they are.
func (sh *shell) await(other *shell, stmts []*syntax.Stmt) outcome {
	o := other.branch(other.vars, false, stmts...)
	if other.exits || o.ok != nil {
		o.ok = sh.vars
	}
	if other.exits || o.failed != nil {
		o.failed = sh.vars
	}
	return o
}

func (sh *shell) ifClause(clause *syntax.IfClause, guarded bool) outcome {
	if len(clause.Cond) == 0 {
		return sh.branch(sh.vars, guarded, clause.Then...)
	}
	condition := sh.branch(sh.vars, guarded, clause.Cond...)
	guarded = guarded || condition.undecided()
	then := sh.branch(condition.ok, guarded, clause.Then...)
	if clause.Else == nil || condition.failed == nil {
		return sh.either(then, outcome{ok: condition.failed})
	}
	sh.vars = condition.failed
	return sh.either(then, sh.ifClause(clause.Else, guarded))
}

func (sh *shell) caseClause(clause *syntax.CaseClause) outcome {
	subject := sh.whole(clause.Word)
	var o outcome
	guarded := false
	for _, item := range clause.Items {
		if item.Op != syntax.Break {
			sh.giveUp()
		}
		matches := no
		for _, pattern := range item.Patterns {
			matches = or(matches, sh.matches(subject, sh.pattern(pattern)))
		}
		if matches == no {
			continue
		}
		vars := sh.vars
		guarded = guarded || matches == maybe
		if o = sh.either(o, sh.branch(vars, guarded, item.Stmts...)); matches == yes {
			return o
		}
		sh.vars = vars
	}
	return sh.either(o, sh.succeeds())
}
