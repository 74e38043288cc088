package launcher

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var variableUnexpandedRule = validation.Rule{
	ID: "variable-unexpanded", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachMistake(launcher.NoShell, sayUnexpanded),
	Summary: "A `$NAME` or `${NAME}` reaches the program as text, since no shell reads it.",
	Remedy:  "Write `$(NAME)`, which the kubelet expands, or run the command with `sh -c`.",
}

func sayUnexpanded(c *predict.Container, m launcher.Mistake) string {
	setAt := slices.IndexFunc(c.Spec.Env, func(v corev1.EnvVar) bool { return v.Name == m.Variable })
	remedy := "write $(" + m.Variable + ")"
	switch inEnv := m.Origin.List == word.Env; {
	case inEnv && (setAt < 0 || setAt >= int(m.Origin.Index)): // The kubelet would not know it either.
		remedy = "set this variable in a script under sh -c"
	case setAt < 0:
		remedy = "use sh -c, or render the file if it is a template"
	}
	return "no shell expands $" + m.Variable + " here, so it stays as text; " + remedy
}
