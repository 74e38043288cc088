package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
)

// Text writes one line for each finding, in the form that editors jump to.
func Text(w io.Writer, r *Report) error {
	lines := newLines(w)
	for _, result := range r.Results {
		for _, f := range result.Findings {
			lines.add(location(result.File, f.Line, f.Column), f.Severity, result.sentence(f)+" ["+f.Rule+"]")
		}
	}
	return lines.to.Flush()
}

// Notices writes one line for each notice.
func Notices(w io.Writer, notices ...Notice) error {
	lines := newLines(w)
	for _, n := range notices {
		lines.add(location(n.File, n.Line, n.Column), n.Severity, n.Message)
	}
	return lines.to.Flush()
}

// location leaves out what is not known.
func location(file string, line, column int) string {
	if file == "" {
		return ""
	}
	for _, n := range []int{line, column} {
		if n > 0 {
			file += ":" + strconv.Itoa(n)
		}
	}
	return file + ": "
}

var colours = map[Severity]string{Error: "1;31", Warning: "1;33", Note: "1;36"}

type lines struct {
	to       *bufio.Writer
	coloured bool
}

func newLines(w io.Writer) *lines {
	return &lines{to: bufio.NewWriter(w), coloured: Coloured(w)}
}

// Coloured says whether w is a terminal whose user has not turned colour off.
func Coloured(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func (l *lines) add(location string, severity Severity, message string) {
	label := string(severity)
	if l.coloured {
		label = "\x1b[" + colours[severity] + "m" + label + "\x1b[0m"
	}
	fmt.Fprintf(l.to, "%s%s: %s\n", Plain(location), label, Plain(message))
}
