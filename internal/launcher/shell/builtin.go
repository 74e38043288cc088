package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

func (sh *shell) simpleCommand(cmd *syntax.CallExpr) outcome {
	args := sh.fields(cmd.Args)
	if len(args) == 0 {
		commands := len(sh.commands)
		for _, a := range cmd.Assigns {
			sh.assign(a)
		}
		if len(sh.commands) > commands { // X=$(command) has the command's status.
			return sh.mayFail()
		}
		return sh.succeeds()
	}
	if body, ok := sh.functions[args[0].Text]; ok {
		return sh.callFunction(body, args[1:], cmd.Assigns)
	}
	for len(args) > 1 && (args[0].Text == "command" || args[0].Text == "builtin") {
		if args = args[1:]; strings.HasPrefix(args[0].Text, "-") {
			return sh.answer(maybe)
		}
	}
	if o, ok := sh.builtin(args); ok {
		return o
	}
	if args[0].Text == "exec" {
		return sh.exec(args, sh.prefixed(cmd.Assigns))
	}
	return sh.start(args, sh.prefixed(cmd.Assigns))
}

// builtin runs a command that the shell carries out itself, and reports whether this is one.
func (sh *shell) builtin(args []word.Word) (outcome, bool) {
	switch args[0].Text {
	case ":", "true", "echo", "cd", "pushd", "popd", "ulimit", "umask", "shopt":
	case "false":
		return sh.answer(no), true
	case "[", "test":
		return sh.answer(sh.test(args)), true
	case "break", "continue":
		sh.jump(args)
		return outcome{}, true
	case "return":
		return sh.returnFrom(args), true
	case "exit":
		sh.exits = true
		// Giving up with an error does not make the rest of the script one case of several.
		failure := len(args) > 1 && args[1].Text != "0"
		sh.diverted = sh.diverted || sh.guards > 0 && !failure
		return outcome{}, true
	case "wait":
		if sh.endlessJob && len(args) == 1 {
			return outcome{}, true
		}
		return sh.mayFail(), true
	case "trap", "kill", "pkill", "killall":
		sh.signals = true
		return sh.mayFail(), true
	case "set":
		sh.setOptions(args[1:])
	case "shift":
		sh.shift(args[1:])
	case "unset":
		sh.unset(args[1:])
	case "read", "mapfile", "readarray", "getopts":
		sh.read(args[1:])
		return sh.answer(maybe), true
	case "printf":
		if len(args) > 2 && args[1].Text == "-v" {
			sh.read(args[2:3])
		}
	case "source", ".":
		return sh.source(args[1:]), true
	case "eval", "alias", "export", "declare", "typeset", "local", "readonly", "let", word.Gap:
		return sh.unknownCode(), true // The parser has taken the plain uses of export and its like.
	default:
		return outcome{}, false
	}
	return sh.succeeds(), true
}

func (sh *shell) exec(args []word.Word, env *scope) outcome {
	if len(args) == 1 { // It only redirects.
		return sh.succeeds()
	}
	if o := sh.start(args, env); sh.ends(o) {
		sh.exits = true
	}
	sh.diverted = sh.diverted || sh.guards > 0
	return outcome{}
}

// source trusts the activation of a Python environment, which is as much a part of the image as its ENV.
func (sh *shell) source(args []word.Word) outcome {
	if len(args) == 0 || args[0].Base() != "activate" && args[0].Base() != "conda.sh" {
		return sh.unknownCode()
	}
	sh.set("PATH", text(word.Unknown))
	return sh.succeeds()
}

func (sh *shell) setOptions(args []word.Word) {
	if !allKnown(args) {
		sh.vars = sh.vars.with(positional, unknownVariable)
		return
	}
	for len(args) > 0 && isOption(args[0].Text) && args[0].Text != "--" {
		args = args[sh.option(args):]
	}
	if len(args) > 0 {
		if args[0].Text == "--" {
			args = args[1:]
		}
		sh.vars = sh.vars.with(positional, array(args))
	}
}

func isOption(arg string) bool { return len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') }

// option notes a shell's option, such as -euo pipefail, and returns how many words it takes. Both options that
// matter only ever make less certain, so turning them off is passed over.
func (sh *shell) option(args []word.Word) int {
	letters := args[0].Text
	words := min(optionWords(letters), len(args))
	if letters[0] == '-' && letters[1] != '-' {
		sh.errExit = sh.errExit || strings.Contains(letters, "e") || args[words-1].Text == "errexit"
		sh.allExport = sh.allExport || strings.Contains(letters, "a") || args[words-1].Text == "allexport"
	}
	return words
}

func optionWords(option string) int {
	switch {
	case option == "--rcfile" || option == "--init-file":
		return 2
	case strings.HasPrefix(option, "--"):
		return 1
	}
	return 1 + strings.Count(option, "o") + strings.Count(option, "O")
}

func (sh *shell) shift(args []word.Word) {
	n := number{value: 1, known: true}
	if len(args) > 0 {
		n = decimal(args[0].Text)
	}
	rest := unknownVariable
	if old := sh.get(positional).elements; n.known && n.value >= 0 && n.value <= int64(len(old)) && old != nil && allKnown(old) {
		rest = array(old[n.value:])
	}
	sh.vars = sh.vars.with(positional, rest)
}

func (sh *shell) unset(args []word.Word) {
	if slices.ContainsFunc(args, func(w word.Word) bool { return w.Text != "-v" && !syntax.ValidName(w.Text) }) {
		sh.vars = sh.vars.forget()
		return
	}
	for _, name := range args {
		sh.vars = sh.vars.with(name.Text, variable{presence: removed})
	}
}

// read makes unknown each variable that the arguments may name.
func (sh *shell) read(args []word.Word) {
	for _, name := range []string{"REPLY", "MAPFILE", "OPTARG", "OPTIND"} {
		sh.set(name, text(word.Unknown))
	}
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg.Text, "["); syntax.ValidName(name) {
			sh.set(name, text(word.Unknown))
		} else if !arg.Known() {
			sh.vars = sh.vars.forget()
		}
	}
}
