package launcher

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/shell"
	"github.com/muster-dev/muster/internal/launcher/word"
)

// leftovers finds each $(NAME) that the kubelet leaves as it is, and that is not meant for a shell.
func (c *Container) leftovers() []Mistake {
	var mistakes []Mistake
	var run map[Mistake]bool
	invocation, scripted := shell.ParseInvocation(shell.Unwrap(c.Args))
	for _, reference := range c.References {
		name, origin := reference.Name, reference.Origin
		if !reference.Literal {
			continue
		}
		m := Mistake{Kind: Undefined, Origin: origin, Variable: name}
		switch {
		case origin.List == word.Env && c.Declares(name) && c.spec.Env[origin.Index].Name != name:
			m.Kind, m.Declared = DefinedLater, true
		case !looksLikeVariable(name):
			continue
		case scripted && origin == invocation.Script.Origin:
			// It may stand in a comment or in single quotes, or call a function.
			if run == nil {
				run = c.commandsOfOneWord()
			}
			if m.Run = true; !run[m] {
				continue
			}
		case mayBeCode(c.written(origin)):
			continue
		}
		mistakes = append(mistakes, m)
	}
	return mistakes
}

// commandsOfOneWord returns the mistake that each such command would be.
func (c *Container) commandsOfOneWord() map[Mistake]bool {
	run := map[Mistake]bool{}
	for _, command := range c.Commands() {
		if len(command.Args) == 1 {
			run[Mistake{Kind: Undefined, Origin: command.Args[0].Origin, Variable: command.Args[0].Text, Run: true}] = true
		}
	}
	return run
}

func (c *Container) written(origin word.Origin) string {
	switch origin.List {
	case word.Env:
		return c.spec.Env[origin.Index].Value
	case word.Command:
		return c.spec.Command[origin.Index]
	default:
		return c.spec.Args[origin.Index]
	}
}

// looksLikeVariable goes by custom: variables are in capitals, and commands are not.
func looksLikeVariable(name string) bool {
	return len(name) > 1 && syntax.ValidName(name) && name == strings.ToUpper(name)
}

// mayBeCode reports whether text may be a script, a template or prose, which its reader expands in its own way.
func mayBeCode(text string) bool { return len(text) > 1024 || strings.ContainsAny(text, " \t\n") }

// unexpandedEnv finds $NAME in the values of env. A shell does not expand what a variable holds.
func (c *Container) unexpandedEnv() []Mistake {
	if !slices.ContainsFunc(c.spec.Env, func(v corev1.EnvVar) bool { return strings.Contains(v.Value, "$") }) || c.expandsTwice() {
		return nil
	}
	pasted := map[string]bool{}
	if c.mayRunShell() {
		for _, reference := range c.References {
			pasted[reference.Name] = true
		}
	}
	var mistakes []Mistake
	for i, variable := range c.spec.Env {
		// NAME: $NAME is how a file asks envsubst for a value.
		if pasted[variable.Name] || mayBeCode(variable.Value) || strings.Trim(variable.Value, "${}") == variable.Name {
			continue
		}
		for name := range shellReferences(variable.Value) {
			// Any other name may be part of a password.
			if c.Declares(name) || name == "HOSTNAME" {
				origin := word.Origin{List: word.Env, Index: int32(i)}
				mistakes = append(mistakes, Mistake{Kind: NoShell, Origin: origin, Variable: name, Declared: c.Declares(name)})
			}
		}
	}
	return mistakes
}

func (c *Container) expandsTwice() bool {
	return slices.ContainsFunc(c.Args, func(w word.Word) bool {
		return strings.Contains(w.Text, "eval ") || strings.Contains(w.Text, "envsubst") || strings.Contains(w.Text, "sh -c")
	})
}

// unexpandedArgs finds $NAME on a command line that no shell reads.
func (c *Container) unexpandedArgs() []Mistake {
	var mistakes []Mistake
	for _, arg := range c.argsThatNoShellSees() {
		text := c.written(arg.Origin)
		if mayBeCode(text) {
			continue
		}
		for name := range shellReferences(text) {
			if c.Declares(name) || looksLikeVariable(name) {
				mistakes = append(mistakes, Mistake{Kind: NoShell, Origin: arg.Origin, Variable: name, Declared: c.Declares(name)})
			}
		}
	}
	return mistakes
}

// argsThatNoShellSees counts a launcher's own flags, even if it then starts a shell script. mpirun and deepspeed are left
// out, since they reach other pods through a shell.
func (c *Container) argsThatNoShellSees() []word.Word {
	if !c.mayRunShell() {
		return c.Args
	}
	if len(c.spec.Command) == 0 {
		return nil
	}
	if l, _ := findLauncher(c.Args); l == nil || l.name == MPIRun || l.name == DeepSpeed {
		return nil
	}
	return c.Args[:slices.IndexFunc(c.Args, mayBeShell)]
}

// expanders are programs that hand their arguments to a shell, or have a use of their own for a dollar sign.
var expanders = []string{
	"zsh", "ksh", "fish", "pwsh", "powershell", "cmd", "ssh", "pdsh", "su", "runuser", "watch", "parallel", "make",
	"envsubst", "awk", "sed", "grep", "perl", "jq", "yq", "horovodrun",
}

// mayRunShell reports whether a shell may see the arguments: the image's entry point, a script or a program that is
// named among them.
func (c *Container) mayRunShell() bool {
	return len(c.spec.Command) == 0 || slices.ContainsFunc(c.Args, mayBeShell)
}

func mayBeShell(w word.Word) bool {
	name := w.Base()
	return shell.IsShell(w) || slices.Contains(expanders, name) || strings.HasPrefix(name, "entrypoint") ||
		strings.HasSuffix(name, ".sh") && !strings.HasPrefix(w.Text, "-")
}

// shellReferences yields the name of each $NAME and ${NAME}. One that is escaped is meant to stay.
func shellReferences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			before, rest, found := strings.Cut(text, "$")
			if !found {
				return
			}
			if text = rest; strings.HasPrefix(rest, "$") || strings.HasSuffix(before, `\`) {
				text = strings.TrimPrefix(rest, "$")
				continue
			}
			rest = strings.TrimPrefix(rest, "{")
			after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789abcdefghijklmnopqrstuvwxyz")
			if name := rest[:len(rest)-len(after)]; syntax.ValidName(name) && !yield(name) {
				return
			}
		}
	}
}
