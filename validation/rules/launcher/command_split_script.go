package launcher

import (
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var commandSplitScriptRule = validation.Rule{
	ID: "command-split-script", Severity: validation.Warning, Symptoms: validation.Crashes, Check: eachMistake(launcher.SplitScript, saySplitScript),
	Summary: "Entries follow the script of `sh -c`, which never reads them.",
	Remedy:  "Join them into the script, or pass them on with `\"$@\"`.",
}

func saySplitScript(*predict.Container, launcher.Mistake) string {
	return "the shell runs only the one entry after -c, and ignores this and the rest; join them into that entry"
}
