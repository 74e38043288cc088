package explain

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/diagnosis"
)

// printer writes one answer. In a watch it is called for each.
type printer func(*diagnosis.Report) error

func newPrinter(out io.Writer, format string, watching bool) (printer, error) {
	switch {
	case format == "json":
		return onChange(func(r *diagnosis.Report) error { return report.WriteJSON(out, r) }), nil
	case format != "text":
		return nil, fmt.Errorf("unknown output format %q; choose text or json", format)
	case watching && terminalWidth(out) > 0 && os.Getenv("TERM") != "dumb":
		return func(r *diagnosis.Report) error {
			const home, clearLine, clearBelow = "\x1b[H", "\x1b[K", "\x1b[J" // Overwriting does not flicker.
			_, err := io.WriteString(out, home+strings.ReplaceAll(textFor(out, r), "\n", clearLine+"\n")+clearBelow)
			return err
		}, nil
	}
	var separator string
	return onChange(func(r *diagnosis.Report) error {
		_, err := io.WriteString(out, separator+textFor(out, r))
		separator = "\n"
		return err
	}), nil
}

// onChange skips an answer that is the same as the last.
func onChange(show printer) printer {
	var last *diagnosis.Report
	return func(r *diagnosis.Report) error {
		if reflect.DeepEqual(last, r) {
			return nil
		}
		last = r
		return show(r)
	}
}

func textFor(out io.Writer, r *diagnosis.Report) string {
	return text(r, style{width: terminalWidth(out), coloured: report.Coloured(out), now: time.Now()})
}

// terminalWidth is zero for anything but a terminal.
func terminalWidth(out io.Writer) int {
	file, isFile := out.(*os.File)
	if !isFile {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return width
}
