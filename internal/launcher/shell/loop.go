package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// maxRounds is the longest list that a for loop is followed through, item by item.
const maxRounds = 16

// A loop collects the paths that leave it, and those that skip to its next round.
type loop struct{ left, continued *scope }

// inLoop runs a loop, and returns the paths that leave it.
func (sh *shell) inLoop(run func(*loop)) outcome {
	l := &loop{}
	sh.loops = append(sh.loops, l)
	run(l)
	sh.loops = sh.loops[:len(sh.loops)-1]
	return outcome{ok: l.left, failed: l.left}
}

// round runs a loop's body once, and returns the variables for the next time.
func (sh *shell) round(l *loop, vars *scope, guarded bool, body []*syntax.Stmt) *scope {
	l.continued = nil
	end := sh.after(sh.branch(vars, guarded, body...))
	return sh.merge(end, l.continued)
}

// settle repeats a round until it makes no more variables unknown. The commands of that last round stand for all.
func (sh *shell) settle(round func() *scope) {
	commands := len(sh.commands)
	for start := sh.vars; sh.spend(1); {
		sh.vars, sh.commands = start, sh.commands[:commands]
		next := sh.merge(start, round())
		if next == start {
			return
		}
		start = next
	}
}

func (sh *shell) whileClause(clause *syntax.WhileClause) outcome {
	return sh.inLoop(func(l *loop) {
		sh.settle(func() *scope {
			condition := sh.branch(sh.vars, false, clause.Cond...)
			if clause.Until {
				condition.ok, condition.failed = condition.failed, condition.ok
			}
			l.left = sh.merge(l.left, condition.failed)
			return sh.round(l, condition.ok, condition.undecided(), clause.Do)
		})
	})
}

func (sh *shell) forClause(clause *syntax.ForClause) outcome {
	switch head := clause.Loop.(type) {
	case *syntax.WordIter:
		items := sh.fields(head.Items)
		if head.InPos.IsValid() && !clause.Select && len(items) <= maxRounds && allKnown(items) {
			return sh.forEach(head.Name.Value, items, clause.Do)
		}
		return sh.forUnknown(func() { sh.set(head.Name.Value, text(word.Unknown)) }, clause.Do)
	case *syntax.CStyleLoop:
		sh.arithmetic(head.Init)
		return sh.forUnknown(func() {
			before := sh.vars
			sh.arithmetic(head.Cond)
			sh.arithmetic(head.Post)
			sh.vars = sh.merge(before, sh.vars)
		}, clause.Do)
	}
	return sh.unknownCode()
}

func (sh *shell) forEach(name string, items []word.Word, body []*syntax.Stmt) outcome {
	return sh.inLoop(func(l *loop) {
		for _, item := range items {
			sh.set(name, text(item))
			next := sh.round(l, sh.vars, l.left != nil, body)
			if next == nil {
				return
			}
			sh.vars = next
		}
		l.left = sh.merge(l.left, sh.vars)
	})
}

// forUnknown runs a body any number of times, each after advance.
func (sh *shell) forUnknown(advance func(), body []*syntax.Stmt) outcome {
	return sh.inLoop(func(l *loop) {
		sh.settle(func() *scope {
			l.left = sh.merge(l.left, sh.vars)
			advance()
			return sh.round(l, sh.vars, true, body)
		})
	})
}

// jump is break and continue.
func (sh *shell) jump(args []word.Word) {
	levels := 1
	if len(args) > 1 {
		levels = int(decimal(args[1].Text).value)
	}
	if levels < 1 || len(sh.loops) == 0 {
		sh.giveUp()
		return
	}
	if l := sh.loops[max(len(sh.loops)-levels, 0)]; args[0].Text == "break" {
		l.left = sh.merge(l.left, sh.vars)
	} else {
		l.continued = sh.merge(l.continued, sh.vars)
	}
	sh.diverted = sh.diverted || args[0].Text == "continue" && sh.guards > 0
}

func allKnown(words []word.Word) bool {
	return !slices.ContainsFunc(words, func(w word.Word) bool { return !w.Known() })
}
