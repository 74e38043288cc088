// Package screen shows an answer again and again, for the commands that have --watch.
package screen

import (
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/muster-dev/muster/internal/cli/report"
)

// Size is zero for anything but a terminal.
func Size(out io.Writer) (width, height int) {
	if file, isFile := out.(*os.File); isFile {
		width, height, _ = term.GetSize(int(file.Fd()))
	}
	return max(width, 0), max(height, 0)
}

// Printer returns a function that writes each answer as text. In a watch it redraws a terminal. Anything else gets
// the answers that differ from the last, with a blank line between them.
func Printer[Answer any](out io.Writer, watching bool, text func(Answer) string) func(Answer) error {
	if watching && Redraws(out) {
		return func(answer Answer) error {
			const home, clearLine, clearBelow = "\x1b[H", "\x1b[K", "\x1b[J" // Overwriting does not flicker.
			_, err := io.WriteString(out, home+strings.ReplaceAll(text(answer), "\n", clearLine+"\n")+clearBelow)
			return err
		}
	}
	var separator string
	return OnChange(func(answer Answer) error {
		_, err := io.WriteString(out, separator+text(answer))
		separator = "\n"
		return err
	})
}

// Redraws says whether a watch overwrites its last answer.
func Redraws(out io.Writer) bool {
	width, _ := Size(out)
	return width > 0 && os.Getenv("TERM") != "dumb"
}

// OnChange skips an answer that is the same as the last.
func OnChange[Answer any](show func(Answer) error) func(Answer) error {
	var last *Answer
	return func(answer Answer) error {
		if last != nil && reflect.DeepEqual(*last, answer) {
			return nil
		}
		last = &answer
		return show(answer)
	}
}

// Watch polls, because some causes arise from nothing but the passing of time.
type Watch[Answer any] struct {
	// Interval is the least time between two reads. Slow ones get more, so that a large cluster is not kept busy.
	Interval time.Duration
	Read     func(context.Context) (Answer, error)
	Show     func(Answer) error
	// Ends, unless nil, says whether the outcome of a read is the last.
	Ends    func(Answer, error) bool
	Notices io.Writer
}

// Run returns at the end, or when the user interrupts.
func (w Watch[Answer]) Run(ctx context.Context) error {
	const restPerRead = 3
	var seen, failing bool
	for {
		started := time.Now()
		answer, err := w.Read(ctx)
		last := w.Ends != nil && w.Ends(answer, err)
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // An interrupt is how a watch ends.
		case err == nil:
			if err := w.Show(answer); err != nil || last {
				return err
			}
			seen = true
		case !seen || last:
			return err
		case !failing: // A wait of hours should outlast a restart of the API server.
			fmt.Fprintln(w.Notices, "warning:", report.Plain(err.Error())+"; trying again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(max(w.Interval, restPerRead*time.Since(started))):
		}
	}
}
