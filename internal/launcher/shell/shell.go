// Package shell works out which programs a command line would start, through wrappers and sh -c scripts. It runs
// nothing and reads no file. It follows every path that it cannot rule out, and a value on which they differ is unknown.
//
// The image is out of sight. So $X is unknown where nothing in the pod sets X, but ${X:-d} is taken at its word.
package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

const (
	// MaxScript is the size in bytes of the largest script that is read.
	MaxScript = 32 << 10
	// maxDepth bounds the nesting of statements, calls, expansions and shells.
	maxDepth = 200
	// maxWork bounds the steps of one trace, and maxTotalWork those of one Tracer. A step is a statement, a part of
	// a word, or bytesPerStep of text.
	maxWork      = 20_000
	maxTotalWork = 50 * maxWork
	bytesPerStep = 32
)

// A Process is a command line about to start.
type Process struct {
	Args []word.Word
	// Env is nil if nothing is known of the variables.
	Env      word.Environment
	Hostname word.Word
}

// A Command is a program that is started, without the wrappers around it.
type Command struct {
	Args []word.Word
	Env  word.Environment
	// Conditional is set if it runs only on a condition that cannot be decided, or after another command failed.
	Conditional bool
}

// A Trace is what a process does.
type Trace struct {
	Commands []Command
	// Endless is set if the process never ends, unless it fails while it sets itself up or is killed.
	Endless bool
}

// A Tracer parses each script once, however many processes run it. It serves one workload, in one goroutine. The
// zero value is ready.
type Tracer struct {
	scripts map[string]*syntax.File
	work    int
}

// Trace follows a process. It finds nothing if a script does not parse, or a limit is passed.
func (t *Tracer) Trace(p Process) Trace {
	w := &walk{tracer: t, left: min(maxWork, maxTotalWork-t.work), hostname: p.Hostname}
	if p.Env == nil {
		p.Env = unknownEnvironment{}
	}
	sh := &shell{walk: w, vars: newScope(p.Env)}
	end := sh.start(p.Args, sh.vars)
	if w.left < 0 {
		return Trace{}
	}
	return Trace{Commands: w.commands, Endless: !sh.ends(end) && !w.signals}
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func (t *Tracer) parse(script string) *syntax.File {
	if file, ok := t.scripts[script]; ok {
		return file
	}
	if len(script) > MaxScript || t.work > maxTotalWork || nestsTooDeep(script) {
		return nil
	}
	if t.scripts == nil {
		t.scripts = map[string]*syntax.File{}
	}
	t.work += len(script)
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(script), "")
	if err != nil {
		file = nil
	}
	t.scripts[script] = file
	return file
}

// nestsTooDeep spares the parser, which recurses without a limit of its own.
func nestsTooDeep(script string) bool {
	if strings.Count(script, "(")+strings.Count(script, "{") <= maxDepth {
		return false
	}
	depth := 0
	for _, c := range []byte(script) {
		switch c {
		case '(', '{':
			if depth++; depth > maxDepth {
				return true
			}
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// A walk is what the shells of one trace share.
type walk struct {
	tracer   *Tracer
	hostname word.Word
	commands []Command
	// left is the work that remains. Below zero, the trace is given up.
	left  int
	depth int
	// guards counts the undecided conditions around the current statement.
	guards int
	// diverted is set once such a condition has led a path away for good, so that all the rest depends on it.
	diverted bool
	// signals is set once a script sends or catches a signal, by which it may arrange its own end.
	signals bool
}

// spend reports whether the trace goes on.
func (w *walk) spend(steps int) bool {
	w.left -= steps
	w.tracer.work += steps
	return w.left >= 0
}

func (w *walk) giveUp() { w.left = -1 }

// enter is paired with leave, whatever it reports.
func (w *walk) enter() bool {
	if w.depth++; w.depth > maxDepth {
		w.giveUp()
	}
	return w.spend(1)
}

func (w *walk) leave() { w.depth-- }

// A shell is one shell process.
type shell struct {
	*walk
	// vars is the state on the current path.
	vars *scope
	// origin is where the script is written.
	origin word.Origin
	// bash is unset for sh, which in many images lacks [[ and ==.
	bash      bool
	errExit   bool
	allExport bool
	// exits is set once some path may have ended the shell before its last line.
	exits bool
	// endlessJob is set once a command that never ends runs in the background.
	endlessJob bool
	// functions has nil for a function whose body depends on the path.
	functions map[string]*syntax.Stmt
	// opaque holds variables that change what is assigned to them, such as integers.
	opaque map[string]bool
	loops  []*loop
	call   *call
}

// ends reports whether a shell whose last line gave that outcome may end.
func (sh *shell) ends(last outcome) bool {
	return sh.exits || last.ok != nil || last.failed != nil && last.tested
}
