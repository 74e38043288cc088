package report

import (
	"bytes"
	"regexp"
	"strings"
)

var (
	// GitHub's runner acts on "::name ...::" at the start of a line and on "##[" anywhere, and Azure's on
	// "##vso[". The first counts anywhere too, since folding can move it to the start.
	workflowCommand = regexp.MustCompile(`(?m)^\s*::|::[A-Za-z].*::|##(vso)?\[`)
	commandEscaper  = strings.NewReplacer("::", `:\u003a`, "##[", `##\u005b`, "##vso[", `##vso\u005b`)
)

// HasCommand says whether text holds something that a CI runner could take for a workflow command.
func HasCommand(text []byte) bool {
	return (bytes.Contains(text, []byte("::")) || bytes.Contains(text, []byte("##"))) && workflowCommand.Match(text)
}

// EscapeCommands takes JSON, or YAML in which any "::" or "##" is in double quotes. What it returns decodes to the same.
func EscapeCommands(encoded []byte) []byte {
	return []byte(commandEscaper.Replace(string(encoded)))
}
