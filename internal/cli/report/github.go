package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// GitHub writes workflow commands, which GitHub Actions shows beside the lines of a pull request.
func GitHub(w io.Writer, r *Report) error {
	commands := bufio.NewWriter(w)
	for f, n := range r.findings() {
		fmt.Fprint(commands, annotation(n, "muster: "+f.Rule))
	}
	for _, notice := range r.Notices {
		fmt.Fprint(commands, annotation(notice, "muster"))
	}
	return commands.Flush()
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
