package shell

import (
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// A wrapper is a program that runs the rest of its arguments.
type wrapper struct {
	subcommand string
	// valued are the options that take the next word. Missing one costs little: its value is taken for the program.
	valued []string
	// operands counts the words between the options and the program.
	operands int
	// hidesEnv is set if the program's variables are not simply the wrapper's.
	hidesEnv bool
	// mayReturn is set if the wrapper can end though the program never would.
	mayReturn bool
}

var conda = wrapper{subcommand: "run", valued: []string{"-n", "--name", "-p", "--prefix", "--cwd", "-r", "--root-prefix"}}

var wrappers = map[string]wrapper{
	"exec":       {valued: []string{"-a"}},
	"env":        {valued: []string{"-u", "--unset", "-C", "--chdir"}},
	"time":       {valued: []string{"-f", "--format", "-o", "--output"}},
	"nohup":      {},
	"nice":       {valued: []string{"-n", "--adjustment"}},
	"ionice":     {valued: []string{"-c", "-n"}},
	"stdbuf":     {valued: []string{"-i", "-o", "-e"}},
	"setsid":     {mayReturn: true},
	"taskset":    {operands: 1},
	"numactl":    {valued: []string{"-N", "--cpunodebind", "-m", "--membind", "-C", "--physcpubind", "-i", "--interleave", "-p", "--preferred"}},
	"timeout":    {valued: []string{"-s", "--signal", "-k", "--kill-after"}, operands: 1, mayReturn: true},
	"tini":       {valued: []string{"-p", "-e"}},
	"dumb-init":  {valued: []string{"-r", "--rewrite"}},
	"sudo":       {valued: []string{"-u", "--user", "-g", "--group"}, hidesEnv: true},
	"conda":      conda,
	"mamba":      conda,
	"micromamba": conda,
	"poetry":     {subcommand: "run"},
	"uv": {subcommand: "run", valued: []string{
		"--with", "--with-requirements", "--extra", "--group", "--package", "--project", "--directory", "-p", "--python", "--env-file",
	}},
}

type unwrapped struct {
	args      []word.Word
	env       *scope
	mayReturn bool
}

// Unwrap returns a command line without the wrappers that it starts with, such as env and timeout.
func Unwrap(args []word.Word) []word.Word { return unwrap(args, nil).args }

// unwrap takes a nil env if the variables are of no interest.
func unwrap(args []word.Word, env *scope) unwrapped {
	u := unwrapped{args: args, env: env}
	for len(u.args) > 1 {
		name := u.args[0].Base()
		w, ok := wrappers[name]
		if !ok || w.subcommand != "" && u.args[1].Text != w.subcommand {
			break
		}
		if u.args = u.args[1:]; w.subcommand != "" {
			u.args = u.args[1:]
		}
		u.skipOptions(name, w)
		if w.hidesEnv {
			u.forget()
		}
		if name == "env" || name == "sudo" {
			u.assignments()
		}
		u.args = u.args[min(w.operands, len(u.args)):]
		u.mayReturn = u.mayReturn || w.mayReturn
	}
	return u
}

func (u *unwrapped) skipOptions(name string, w wrapper) {
	for len(u.args) > 0 && strings.HasPrefix(u.args[0].Text, "-") {
		option := u.args[0].Text
		if u.args = u.args[1:]; option == "--" {
			return
		}
		var value string
		if slices.Contains(w.valued, option) && len(u.args) > 0 {
			value, u.args = u.args[0].Text, u.args[1:]
		}
		switch {
		case name == "env" && (option == "-u" || option == "--unset"):
			u.set(value, variable{presence: removed})
		case name == "env", name == "exec" && option == "-c", strings.HasPrefix(option, "--env-file"):
			u.forget()
		}
	}
}

func (u *unwrapped) assignments() {
	for ; len(u.args) > 0; u.args = u.args[1:] {
		name, value, ok := strings.Cut(u.args[0].Text, "=")
		switch {
		case u.args[0].Text == word.Gap || ok && strings.Contains(name, word.Gap): // As in env $(cat file) program.
			u.forget()
		case ok:
			u.set(name, variable{value: u.args[0].With(value), presence: present, exported: yes})
		default:
			return
		}
	}
}

func (u *unwrapped) set(name string, v variable) {
	if u.env != nil {
		u.env = u.env.with(name, v)
	}
}

func (u *unwrapped) forget() {
	if u.env != nil {
		u.env = u.env.forget()
	}
}
