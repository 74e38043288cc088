package shell

import (
	"slices"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// A truth is an answer that may be unknown.
type truth uint8

const (
	no truth = iota
	yes
	maybe
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return [...]truth{no: yes, yes: no, maybe: maybe}[t] }

type presence uint8

const (
	absent  presence = iota // Nothing in the pod sets it, though the image might.
	removed                 // The script has unset it.
	present                 // It is set, or its value is unknown.
)

type variable struct {
	value word.Word
	// elements is not nil for an array whose length is known.
	elements []word.Word
	presence presence
	exported truth
}

var unknownVariable = variable{value: word.Unknown, presence: present, exported: maybe}

func text(value word.Word) variable { return variable{value: value, presence: present} }

func array(elements []word.Word) variable {
	if len(elements) == 0 {
		return variable{elements: []word.Word{}, presence: removed}
	}
	return variable{value: elements[0], elements: elements, presence: present}
}

func (v variable) sameValue(other variable) bool {
	return v.presence == other.presence && v.value.Text == other.value.Text &&
		(v.elements == nil) == (other.elements == nil) &&
		slices.EqualFunc(v.elements, other.elements, func(a, b word.Word) bool { return a.Text == b.Text })
}

// positional is the variable that holds $1, $2 and so on.
const positional = "@"

// A scope is the variables at one point of one path: an assignment, and the scope before it. It never changes, so
// paths fork and commands keep their environment at no cost. A nil scope is a point that no path reaches.
type scope struct {
	name     string
	variable variable
	before   *scope
	length   int
	// inherited is set on a scope that answers for all names by itself.
	inherited word.Environment
}

func newScope(env word.Environment) *scope { return &scope{inherited: env} }

// inherit returns the scope of a child process. It keeps the length, which is what a look-up may cost.
func (s *scope) inherit() *scope { return &scope{inherited: s, length: s.length} }

func (s *scope) with(name string, v variable) *scope {
	return &scope{name: name, variable: v, before: s, length: s.length + 1}
}

// forget returns the scope after code that may have changed any variable.
func (s *scope) forget() *scope {
	if s.forgets() {
		return s
	}
	return &scope{inherited: unknownEnvironment{}, before: s, length: s.length + 1}
}

func (s *scope) forgets() bool { return s.inherited == unknownEnvironment{} }

// assigned finds the last assignment to a name, or else the scope that answers for it.
func (s *scope) assigned(name string) *scope {
	for s.inherited == nil && s.name != name {
		s = s.before
	}
	return s
}

func (s *scope) get(name string) variable {
	switch s = s.assigned(name); {
	case s.inherited == nil:
		return s.variable
	case s.forgets():
		return unknownVariable
	}
	if value, ok := s.inherited.Lookup(name); ok {
		return variable{value: value, presence: present, exported: yes}
	}
	return variable{}
}

// Lookup makes a scope the environment of the programs that start in it.
func (s *scope) Lookup(name string) (word.Word, bool) {
	switch v := s.get(name); {
	case v.presence != present || v.exported == no || v.elements != nil:
		return word.Word{}, false
	case v.exported == maybe:
		return word.Unknown, true
	default:
		return v.value, true
	}
}

type unknownEnvironment struct{}

func (unknownEnvironment) Lookup(string) (word.Word, bool) { return word.Unknown, true }

// merge joins two paths. It returns a itself if a already allows for all that b holds.
func (w *walk) merge(a, b *scope) *scope {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	merged := a
	for x, y := a, b; x != y && w.spend(1+a.length/8); {
		var step *scope
		if x.length > y.length {
			step, x = x, x.before
		} else if step, y = y, y.before; step.forgets() {
			return a.forget()
		}
		if step.inherited == nil {
			merged = merged.allow(step.name, b.get(step.name))
		}
	}
	return merged
}

// allow returns a scope in which the variable may also be other.
func (s *scope) allow(name string, other variable) *scope {
	old := s.get(name)
	v := old
	if !v.sameValue(other) {
		v = unknownVariable
		v.exported = old.exported
	}
	if v.exported != other.exported {
		v.exported = maybe
	}
	if v.sameValue(old) && v.exported == old.exported {
		return s
	}
	return s.with(name, v)
}

// shellVariables are set by every shell or image, whatever the pod says.
var shellVariables = []string{"PATH", "HOME", "PWD", "USER", "UID", "EUID", "PPID", "RANDOM", "SECONDS", "LD_LIBRARY_PATH"}

func (sh *shell) get(name string) variable {
	sh.spend(sh.vars.length / 16)
	v := sh.vars.get(name)
	if v.presence == absent && slices.Contains(shellVariables, name) {
		return unknownVariable
	}
	return v
}

// set assigns a variable, which stays exported if it was.
func (sh *shell) set(name string, v variable) {
	if sh.opaque[name] {
		v = text(word.Unknown)
	}
	if v.exported = sh.get(name).exported; v.exported == no && sh.allExport {
		v.exported = maybe
	}
	sh.vars = sh.vars.with(name, v)
}
