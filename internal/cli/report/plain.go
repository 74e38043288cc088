package report

import (
	"strings"

	"github.com/muster-dev/muster/internal/words"
)

// Plain makes text from a manifest safe to print on one line. It spells out what a terminal would act on
// or hide, and what a CI runner would take for a command: "::" at the start, and "##[" or "##vso[" anywhere.
func Plain(text string) string {
	text = runnerCommands.Replace(words.Printable(text))
	if strings.HasPrefix(strings.TrimLeft(text, " "), "::") {
		text = strings.Replace(text, ":", `\x3a`, 1)
	}
	return text
}

var runnerCommands = strings.NewReplacer("##[", `##\x5b`, "##vso[", `##vso\x5b`)
