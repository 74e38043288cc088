package shell

import (
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// start runs a program with the exported variables of env.
func (sh *shell) start(args []word.Word, env *scope) outcome {
	u := unwrap(args, env)
	if len(u.args) == 0 || !sh.spend(len(args)+u.env.length/16) {
		return sh.mayFail()
	}
	o := sh.mayFail()
	if invocation, ok := ParseInvocation(u.args); ok {
		o = sh.startShell(invocation, u.env)
	} else {
		sh.commands = append(sh.commands, Command{Args: u.args, Env: u.env, Conditional: sh.guards > 0 || sh.diverted})
		o.tested = slices.Contains(questions, u.args[0].Base())
		if endless(u.args) {
			o = outcome{}
		}
	}
	if u.mayReturn {
		return sh.mayFail()
	}
	sh.diverted = sh.diverted || sh.guards > 0 && o.ok == nil && o.failed == nil
	return o
}

// questions are programs whose status is an answer.
var questions = []string{"grep", "egrep", "pgrep", "which", "type", "cmp", "diff", "expr"}

func (sh *shell) startShell(invocation Invocation, env *scope) outcome {
	file := sh.tracer.parse(invocation.Script.Text)
	if file == nil {
		sh.giveUp()
		return outcome{}
	}
	child := &shell{walk: sh.walk, origin: invocation.Script.Origin, bash: invocation.bash}
	for options := invocation.options; len(options) > 0; {
		options = options[child.option(options):]
	}
	child.vars = env.inherit().with(positional, array(invocation.Args[min(1, len(invocation.Args)):]))
	return sh.await(child, file.Stmts)
}

// An Invocation is a shell that is given a script with -c.
type Invocation struct {
	Script word.Word
	// Args follows the script, and becomes $0, $1 and so on.
	Args []word.Word

	options []word.Word
	bash    bool
}

// IsShell reports whether the program is a shell whose scripts can be read.
func IsShell(program word.Word) bool {
	name := program.Base()
	return name == "sh" || name == "bash" || name == "dash" || name == "ash"
}

// ParseInvocation reports whether a command line is a shell with a script.
func ParseInvocation(args []word.Word) (Invocation, bool) {
	if len(args) == 0 || !IsShell(args[0]) {
		return Invocation{}, false
	}
	i, inline := 1, false
	for i < len(args) && isOption(args[i].Text) && args[i].Text != "--" {
		option := args[i].Text
		inline = inline || option[0] == '-' && option[1] != '-' && strings.Contains(option, "c")
		i += optionWords(option)
	}
	options := args[1:min(i, len(args))]
	if i < len(args) && (args[i].Text == "--" || args[i].Text == "-") {
		i++
	}
	if !inline || i >= len(args) {
		return Invocation{}, false
	}
	return Invocation{Script: args[i], Args: args[i+1:], options: options, bash: args[0].Base() == "bash"}, true
}

// endless knows the programs that only a signal ends.
func endless(args []word.Word) bool {
	has := func(options ...string) bool {
		return slices.ContainsFunc(args[1:], func(w word.Word) bool { return slices.Contains(options, w.Text) })
	}
	switch args[0].Base() {
	case "sleep":
		return has("infinity", "inf", "Infinity", "INF")
	case "tail":
		return has("-f", "-F", "--follow") &&
			!slices.ContainsFunc(args, func(w word.Word) bool { return strings.HasPrefix(w.Text, "--pid") || w.Text == word.Gap })
	case "sshd":
		return has("-D", "-De", "-eD") && !has("-d")
	case "tensorboard":
		return len(args) > 1 && strings.HasPrefix(args[1].Text, "--") && !has("--help", "--version", "--inspect")
	case "pause":
		return len(args) == 1
	}
	return false
}
