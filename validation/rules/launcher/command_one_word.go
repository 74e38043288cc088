package launcher

import (
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var commandOneWordRule = validation.Rule{
	ID: "command-one-word", Severity: validation.Warning, Symptoms: validation.Crashes, Check: eachMistake(launcher.WholeLine, sayWholeLine),
	Summary: "Several words of a command line are one entry, so they are taken for the name of one program, file or flag.",
	Remedy:  "Give each word an entry of its own, or run the line with `sh -c`.",
}

func sayWholeLine(*predict.Container, launcher.Mistake) string {
	return "nothing splits this at its spaces, so it is taken as one name; give each word its own entry, or use sh -c"
}
