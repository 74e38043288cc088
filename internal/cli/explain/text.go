package explain

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mitchellh/go-wordwrap"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/diagnosis"
)

// What keeps an answer on one screen. The JSON has no such limits.
const (
	causesInFull    = 2
	causesInBrief   = 3
	longestEvidence = 400
)

// Parameters of the terminal's "select graphic rendition" sequence.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	blue   = "34"
	purple = "35"
	cyan   = "36"
)

var stateColours = map[diagnosis.State]string{
	diagnosis.StateQueued: yellow, diagnosis.StatePending: yellow, diagnosis.StateStarting: cyan, diagnosis.StateRunning: green,
	diagnosis.StateSucceeded: green, diagnosis.StateFailed: red, diagnosis.StateSuspended: blue, diagnosis.StateUnknown: purple,
}

type style struct {
	// width is zero where lines are not to be wrapped.
	width    int
	coloured bool
	now      time.Time
}

// page is text under construction. All that comes from a report goes through report.Plain.
type page struct {
	style
	strings.Builder
}

func text(r *diagnosis.Report, s style) string {
	p := &page{style: s}
	p.headline(r)
	p.causes(r.Causes)
	p.picture(r)
	if len(r.Notes) > 0 {
		p.WriteString("\n")
	}
	for _, note := range r.Notes {
		p.paragraph("Note: ", faint, note, "")
	}
	return p.String()
}

func (p *page) headline(r *diagnosis.Report) {
	name := cmp.Or(r.DisplayKind, r.Kind) + "/" + r.Name
	if r.Run != "" {
		name += ": its latest run, " + r.Run + ","
	}
	state := p.paint(bold+";"+stateColours[r.State], string(r.State))
	switch r.State {
	case diagnosis.StateSucceeded, diagnosis.StateFailed:
		state = "has " + state
	case diagnosis.StateUnknown:
		state = "is in an " + state + " state"
	default:
		state = "is " + state
	}
	age := "(created " + duration.HumanDuration(max(p.now.Sub(r.Created.Time), 0)) + " ago)"
	summary := r.Summary
	if len(r.Held) > 0 {
		summary += ", holding " + r.Held.String()
	}
	fmt.Fprintf(p, "%s %s: %s %s\n", report.Plain(name), state, report.Plain(summary), p.paint(faint, age))
}

func (p *page) causes(causes []diagnosis.Cause) {
	for i, cause := range causes[:min(len(causes), causesInFull+causesInBrief)] {
		label := "Also:  "
		if i == 0 {
			label = "Cause: "
		}
		if i <= causesInFull {
			p.WriteString("\n")
		}
		p.paragraph(label, bold, cause.Summary+" ["+cause.ID+"]"+podCount(len(cause.Pods)), bold)
		if i >= causesInFull {
			continue
		}
		for _, evidence := range cause.Evidence {
			p.paragraph("     - ", faint, shorten(strings.Join(strings.Fields(evidence), " "), longestEvidence), "")
		}
		p.paragraph("Fix:   ", bold, cause.Remedy, "")
	}
	if more := len(causes) - causesInFull - causesInBrief; more > 0 {
		p.paragraph("       ", faint, fmt.Sprintf("and %d more; -o json has all", more), faint)
	}
}

func podCount(pods int) string {
	if pods < 2 {
		return ""
	}
	return fmt.Sprintf(" (%d pods)", pods)
}

// paragraph writes text after a label, with further lines indented to match.
func (p *page) paragraph(label, labelColour, text, colour string) {
	const narrowest = 40
	text = report.Plain(text)
	if p.width > 0 {
		text = wrap(text, max(p.width-len(label)-1, narrowest))
	}
	lead := p.paint(labelColour, label)
	for line := range strings.SplitSeq(text, "\n") {
		// Wrapping may have put a workflow command at the start of a line.
		p.WriteString(lead + p.paint(colour, report.Plain(line)) + "\n")
		lead = strings.Repeat(" ", len(label))
	}
}

// wrap keeps a count with its noun, and a closing command on one line, so that it can be copied.
func wrap(text string, width int) string {
	if prose, command, found := strings.Cut(text, ": kubectl "); found && len(text) > width {
		return wordwrap.WrapString(prose+":", uint(width)) + "\nkubectl " + command
	}
	const noBreak = "\u00a0"
	text = wordwrap.WrapString(strings.ReplaceAll(text, " pods)", noBreak+"pods)"), uint(width))
	return strings.ReplaceAll(text, noBreak, " ")
}

func (s style) paint(colour, text string) string {
	if !s.coloured || colour == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// shorten cuts from the middle: a message ends in its root cause, and a name in its index.
func shorten(text string, longest int) string {
	const ellipsis = "..."
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	head := (longest - len(ellipsis)) / 2
	return string(runes[:head]) + ellipsis + string(runes[len(runes)-(longest-len(ellipsis)-head):])
}
