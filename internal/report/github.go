package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// GitHub writes workflow commands, which GitHub Actions shows beside the lines of a pull request.
func GitHub(w io.Writer, r *Report) error {
	var commands strings.Builder
	for _, result := range r.Results {
		for _, f := range result.Findings {
			at := Notice{Severity: f.Severity, File: result.File, Line: f.Line, Column: f.Column, Message: result.sentence(f)}
			commands.WriteString(annotation(at, "muster: "+f.Rule))
		}
	}
	for _, notice := range r.Notices {
		commands.WriteString(annotation(notice, "muster"))
	}
	_, err := io.WriteString(w, commands.String())
	return err
}

var (
	commandNames    = map[Severity]string{Error: "error", Warning: "warning", Note: "notice"}
	messageEscaper  = strings.NewReplacer("%", "%25")
	propertyEscaper = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func annotation(n Notice, title string) string {
	var properties string
	if n.File != "" {
		properties = "file=" + propertyEscaper.Replace(Plain(filepath.ToSlash(filepath.Clean(n.File)))) + ","
	}
	if n.Line > 0 {
		properties += fmt.Sprintf("line=%d,col=%d,", n.Line, max(n.Column, 1))
	}
	return fmt.Sprintf("::%s %stitle=%s::%s\n",
		commandNames[n.Severity], properties, propertyEscaper.Replace(title), messageEscaper.Replace(Plain(n.Message)))
}
