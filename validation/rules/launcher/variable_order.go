package launcher

import (
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var variableOrderRule = validation.Rule{
	ID: "variable-order", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachMistake(launcher.DefinedLater, sayDefinedLater),
	Summary: "A value in `env` has a `$(NAME)` that is set only further down, or by the controller, and so stays as text.",
	Remedy:  "Set the variable first, or use it in `command` or `args`, which see all variables.",
}

func sayDefinedLater(c *predict.Container, m launcher.Mistake) string {
	if podspec.Sets(c.Template, m.Variable) {
		return "$(" + m.Variable + ") stays as text, since it is set further down; move it above this entry"
	}
	return "$(" + m.Variable + ") stays as text, since the controller adds it after these entries; use it in command or args instead"
}
