package status

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/words"
)

const none = "<none>"

// table is how a listing is shown as text.
type table struct {
	// namespace is empty for all, which then get a column.
	namespace string
	wide      bool
	// stuckFor is set where only stuck workloads were asked for.
	stuckFor *time.Duration
}

func (t table) text(l *Listing, now time.Time) string {
	return t.rows(l.Workloads, now) + t.summary(l.Workloads) + "\n"
}

// screenful drops rows from the end, and cuts lines, so that a redraw never scrolls.
func (t table) screenful(l *Listing, now time.Time, width, height int) string {
	const otherLines = 4 // The heading, the count of dropped rows, the summary and the cursor.
	shown := l.Workloads[:min(len(l.Workloads), max(height-otherLines-len(l.Notes), 1))]
	var page, cut strings.Builder
	page.WriteString(t.rows(shown, now))
	if dropped := len(l.Workloads) - len(shown); dropped > 0 {
		fmt.Fprintf(&page, "and %d more\n", dropped)
	}
	fmt.Fprintln(&page, t.summary(l.Workloads))
	for _, note := range l.Notes {
		fmt.Fprintln(&page, "note:", report.Plain(note))
	}
	for line := range strings.Lines(page.String()) {
		runes := []rune(strings.TrimSuffix(line, "\n"))
		cut.WriteString(string(runes[:min(len(runes), max(width-1, 1))]) + "\n")
	}
	return cut.String()
}

func (t table) rows(rows []Row, now time.Time) string {
	if len(rows) == 0 {
		return ""
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	write := func(cells ...string) {
		if !t.wide {
			cells = cells[:len(cells)-2]
		}
		if t.namespace != "" {
			cells = cells[1:]
		}
		for i := range cells {
			cells[i] = report.Plain(cmp.Or(cells[i], none))
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	write("NAMESPACE", "KIND", "NAME", "STATE", "READY", "HELD", "CAUSE", "FOR", "AGE", "SUMMARY")
	for _, row := range rows {
		write(row.Namespace, row.DisplayKind, row.Name, string(row.State), ready(row), row.Held.String(), row.Cause,
			elapsed(row.Since.Time, now), elapsed(row.Created.Time, now), row.Summary)
	}
	_ = columns.Flush() // A strings.Builder does not fail.
	return text.String()
}

func ready(row Row) string {
	if row.State == diagnosis.StateUnknown {
		return "<unknown>"
	}
	var places int64
	for _, count := range row.Pods {
		places += min(count, math.MaxInt64-places)
	}
	return fmt.Sprintf("%d/%d", row.Pods[diagnosis.PodRunning], places)
}

func elapsed(since, now time.Time) string {
	return duration.HumanDuration(max(now.Sub(since), 0))
}

// summary counts each workload once: as stuck, or else by its state.
func (t table) summary(rows []Row) string {
	var stuck int
	held, others := diagnosis.Accelerators{}, map[diagnosis.State]int{}
	for _, row := range rows {
		if row.Stuck {
			stuck++
			held.Add(row.Held)
		} else {
			others[row.State]++
		}
	}
	holding := ", holding " + report.Plain(cmp.Or(held.String(), "no accelerators"))
	where := "any namespace"
	if t.namespace != "" {
		where = fmt.Sprintf("the namespace %q", t.namespace)
	}
	switch {
	case t.stuckFor != nil && stuck == 0:
		return fmt.Sprintf("No workload in %s has been stuck for %s.", where, duration.HumanDuration(*t.stuckFor))
	case t.stuckFor != nil:
		return fmt.Sprintf("%s stuck for %s or more%s.", words.Count(stuck, "workload"), duration.HumanDuration(*t.stuckFor), holding)
	case len(rows) == 0:
		return "No workloads in " + where + "."
	}
	parts := []string{"none stuck"}
	if stuck > 0 {
		parts[0] = fmt.Sprint(stuck, " stuck", holding)
	}
	for _, state := range []diagnosis.State{
		diagnosis.StateRunning, diagnosis.StateStarting, diagnosis.StatePending, diagnosis.StateQueued,
		diagnosis.StateSuspended, diagnosis.StateSucceeded, diagnosis.StateFailed, diagnosis.StateUnknown,
	} {
		if others[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", others[state], state))
		}
	}
	return words.Count(len(rows), "workload") + ": " + strings.Join(parts, "; ") + "."
}
