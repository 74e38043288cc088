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
	out, coloured := bufio.NewWriter(w), Coloured(w)
	for f, n := range r.findings() {
		n.Message += " [" + f.Rule + "]"
		fmt.Fprint(out, line(n, coloured))
	}
	return out.Flush()
}

// Notices writes one line for each notice.
func Notices(w io.Writer, notices ...Notice) error {
	out, coloured := bufio.NewWriter(w), Coloured(w)
	for _, n := range notices {
		fmt.Fprint(out, line(n, coloured))
	}
	return out.Flush()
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

// Coloured says whether w is a terminal whose user has not turned colour off.
func Coloured(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func line(n Notice, coloured bool) string {
	label := string(n.Severity)
	if coloured {
		label = "\x1b[" + colours[n.Severity] + "m" + label + "\x1b[0m"
	}
	return Plain(location(n.File, n.Line, n.Column)) + label + ": " + Plain(n.Message) + "\n"
}
