package launcher

import (
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var variableUndefinedRule = validation.Rule{
	ID: "variable-undefined", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachMistake(launcher.Undefined, sayUndefined),
	Summary: "Nothing in the pod sets the variable of a `$(NAME)`, so it stays as text, or a shell runs it as a command.",
	Remedy:  "Add it to `env`. The kubelet does not see the image's variables: a shell does, as `${NAME}`.",
}

func sayUndefined(c *predict.Container, m launcher.Mistake) string {
	if c.Declares(m.Variable) { // As in PATH: $(PATH):/opt/bin.
		return "$(" + m.Variable + ") stays as text, since the kubelet does not see the image's value; extend it in a shell"
	}
	names := make([]string, len(c.Spec.Env))
	for i, variable := range c.Spec.Env {
		names[i] = variable.Name
	}
	effect, remedy := "it stays as text", "add it to env, or let a shell expand it"
	if m.Run {
		effect, remedy = "the shell runs it as a command", "add it to env, or write ${"+m.Variable+"}"
	}
	if m.Variable == completionIndex && c.At.Role.Job != nil {
		remedy = "set completionMode to Indexed"
	} else if meant := validation.Meant(m.Variable, names); meant != "" {
		remedy = meant
	}
	return "nothing sets $(" + m.Variable + "), so " + effect + "; " + remedy
}
