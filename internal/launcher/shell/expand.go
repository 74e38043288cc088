package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// A purpose is what a word is expanded for.
type purpose uint8

const (
	asFields  purpose = iota // Arguments: what is not quoted is split, and may name files.
	asWhole                  // One value, as in an assignment.
	asPattern                // A pattern, in which what is quoted is escaped.
)

// An expansion collects the words that a piece of script becomes. An unknown stretch is never split: it stays within
// one word, which may stand for none or for several.
type expansion struct {
	*shell
	purpose purpose
	done    []word.Word
	current word.Word
	// begun is set if current is a word, even while it is empty.
	begun bool
}

func (sh *shell) fields(words []*syntax.Word) []word.Word {
	e := expansion{shell: sh, done: make([]word.Word, 0, len(words))}
	for _, w := range words {
		e.parts(w, false, false)
		e.finish()
	}
	return e.done
}

func (sh *shell) whole(w *syntax.Word) word.Word   { return sh.single(w, asWhole) }
func (sh *shell) pattern(w *syntax.Word) word.Word { return sh.single(w, asPattern) }

func (sh *shell) single(w *syntax.Word, p purpose) word.Word {
	e := expansion{shell: sh, purpose: p}
	e.parts(w, false, false)
	e.current.Origin = sh.origin
	return e.current
}

func (e *expansion) finish() {
	if e.begun && e.spend(1) {
		e.current.Origin = e.origin
		e.done = append(e.done, e.current)
	}
	e.current, e.begun = word.Word{}, false
}

func (e *expansion) write(text string) {
	if e.spend((len(e.current.Text) + len(text)) / bytesPerStep) {
		e.current.Text += text
		e.begun = true
	}
}

var (
	patternEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	globHider      = strings.NewReplacer(`*`, word.Gap, `?`, word.Gap)
)

func (e *expansion) writeQuoted(text string) {
	if e.purpose == asPattern {
		text = patternEscaper.Replace(text)
	}
	e.write(text)
}

// writeBare adds text that is not quoted, where wildcards stand for the names of files.
func (e *expansion) writeBare(text string) {
	if e.purpose == asFields && strings.ContainsFunc(text, isWildcard) {
		if text = globHider.Replace(text); text != "[" && !strings.Contains(text, "[::") { // No file is named like [::1].
			text = strings.ReplaceAll(text, "[", word.Gap)
		}
	}
	e.write(text)
}

func isWildcard(r rune) bool { return r == '*' || r == '?' || r == '[' }

// value adds the result of an expansion.
func (e *expansion) value(v word.Word, quoted bool) {
	switch {
	case quoted:
		e.writeQuoted(v.Text)
	case e.purpose != asFields:
		e.write(v.Text)
	case e.vars.assigned("IFS").inherited == nil && e.vars.get("IFS").presence == present:
		e.write(word.Gap)
	default:
		e.split(v)
		return
	}
	e.current.From = cmp.Or(v.From, e.current.From)
}

func (e *expansion) split(v word.Word) {
	for rest := v.Text; rest != "" && e.spend(1); {
		end := strings.IndexAny(rest, " \t\n")
		if end == 0 {
			e.finish()
			rest = strings.TrimLeft(rest, " \t\n")
			continue
		}
		if end < 0 {
			end = len(rest)
		}
		e.writeBare(rest[:end])
		e.current.From = cmp.Or(v.From, e.current.From)
		rest = rest[end:]
	}
}

// parts expands a word, which may be nil. An operand is the d of ${X:-d}, whose plain text is split too.
func (e *expansion) parts(w *syntax.Word, quoted, operand bool) {
	if w == nil {
		return
	}
	for _, part := range w.Parts {
		e.part(part, quoted, operand)
	}
}

func (e *expansion) part(part syntax.WordPart, quoted, operand bool) {
	defer e.leave()
	if !e.enter() {
		return
	}
	switch part := part.(type) {
	case *syntax.Lit:
		e.literal(part.Value, quoted, operand)
	case *syntax.SglQuoted:
		if quoted || part.Dollar && (!e.bash || strings.Contains(part.Value, `\`)) {
			e.write(word.Gap)
		} else {
			e.writeQuoted(part.Value)
		}
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			e.write("")
		}
		for _, inner := range part.Parts {
			e.part(inner, true, false)
		}
	case *syntax.ParamExp:
		e.parameter(part, quoted)
	case *syntax.ArithmExp:
		e.write(e.arithmetic(part.X).String())
	case *syntax.CmdSubst:
		e.value(e.output(part.Stmts), quoted)
	default:
		e.write(word.Gap)
	}
}

func (e *expansion) literal(text string, quoted, operand bool) {
	for {
		plain, rest, escape := strings.Cut(text, `\`)
		e.plain(plain, quoted, operand)
		if !escape || !e.spend(1) {
			return
		}
		switch {
		case rest == "" || quoted && !strings.ContainsAny(rest[:1], "$`\"\\\n"):
			e.writeQuoted(`\`)
			text = rest
		case rest[0] == '\n':
			text = rest[1:]
		default:
			e.writeQuoted(rest[:1])
			text = rest[1:]
		}
	}
}

// plain adds text of the script that has no backslash.
func (e *expansion) plain(text string, quoted, operand bool) {
	switch {
	case text == "":
	case quoted:
		e.writeQuoted(text)
	case text[0] == '~' && !e.begun:
		e.write(word.Gap + text[1:])
	case operand:
		e.value(word.Word{Text: text}, false)
	case e.purpose == asFields && strings.Contains(text, "{"): // Bash makes several words of {a,b} and {1..4}.
		e.writeBare(strings.ReplaceAll(text, "{", word.Gap))
	default:
		e.writeBare(text)
	}
}

// output returns what a command substitution prints.
func (sh *shell) output(stmts []*syntax.Stmt) word.Word {
	before := len(sh.commands)
	sh.apart(stmts...)
	if len(stmts) != 1 || len(stmts[0].Redirs) > 0 || len(sh.commands) != before+1 {
		return word.Unknown
	}
	args := sh.commands[before].Args
	switch {
	case !calls(stmts[0], args[0].Text):
	case args[0].Text == "hostname" && len(args) == 1:
		return sh.hostname
	case args[0].Text == "expr" && len(args) == 4:
		return word.Word{Text: expr(args[1].Text, args[2].Text, args[3].Text).String()}
	}
	return word.Unknown
}

// calls reports whether a statement is a plain call of that program.
func calls(stmt *syntax.Stmt, program string) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == program
}
