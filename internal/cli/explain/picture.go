package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/diagnosis"
)

const (
	mostRows     = 8
	mostCells    = 32
	cellsInBlock = 8
	longestName  = 28
)

// mark is how one state is drawn. Its symbol alone tells it from the others.
type mark struct {
	state          diagnosis.PodState
	symbol, colour string
	label          string
}

// marks goes from the worst state to the best. A cell is an index into it.
var marks = []mark{
	{diagnosis.PodFailed, "X", red, "failed"},
	{diagnosis.PodStuck, "!", red, "stuck"},
	{diagnosis.PodUnscheduled, "o", yellow, "unscheduled"},
	{diagnosis.PodGated, "-", purple, "gated"},
	{diagnosis.PodAbsent, ".", faint, "no pod"},
	{diagnosis.PodTerminating, "~", faint, "terminating"},
	{diagnosis.PodStarting, "+", cyan, "starting"},
	{diagnosis.PodRunning, "#", green, "running"},
	{diagnosis.PodSucceeded, "=", blue, "succeeded"},
}

func cellOf(state diagnosis.PodState) int {
	return slices.IndexFunc(marks, func(m mark) bool { return m.state == state })
}

// row is one group, or several that look the same.
type row struct {
	groups []*diagnosis.Group
	cells  []int
	// scale is how many pods a cell stands for.
	scale int64
}

func (p *page) picture(r *diagnosis.Report) {
	if len(r.Groups) == 0 {
		return
	}
	rows, hidden := layOut(r.Groups)
	var nameWidth, cellsWidth int
	for _, row := range rows {
		nameWidth, cellsWidth = max(nameWidth, len(row.name())), max(cellsWidth, row.width())
	}
	p.WriteString("\n")
	for _, row := range rows {
		line := fmt.Sprintf("  %-*s  %s%*s  %s", nameWidth, row.name(), p.draw(row.cells), cellsWidth-row.width(), "", row.remarks())
		p.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if hidden > 0 {
		fmt.Fprintf(p, "  and %d other groups\n", hidden)
	}
	p.legend(r.Pods)
}

// layOut gives each group a row if all fit. Otherwise equal groups share one, and the worst come first.
func layOut(groups []diagnosis.Group) (rows []*row, hidden int) {
	byLook := map[string]*row{}
	for i := range groups {
		r := newRow(&groups[i])
		look := fmt.Sprint(r.cells, groups[i].Size)
		if equal := byLook[look]; equal != nil && len(groups) > mostRows {
			equal.groups = append(equal.groups, &groups[i])
			continue
		}
		byLook[look], rows = r, append(rows, r)
	}
	if len(rows) <= mostRows {
		return rows, 0
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(slices.Min(a.cells), slices.Min(b.cells)) })
	for _, r := range rows[mostRows-1:] {
		hidden += len(r.groups)
	}
	return rows[:mostRows-1], hidden
}

// newRow gives a cell the worst state among the pods that it stands for.
func newRow(g *diagnosis.Group) *row {
	scale := (g.Size + mostCells - 1) / mostCells
	cells := slices.Repeat([]int{len(marks) - 1}, int((g.Size+scale-1)/scale))
	filled := make([]int64, len(cells))
	for i, pod := range g.Pods {
		place := int64(i)
		if g.Ranked {
			place = *pod.Rank
		}
		cells[place/scale] = min(cells[place/scale], cellOf(pod.State))
		filled[place/scale]++
	}
	for i := range cells {
		if filled[i] < min(scale, g.Size-int64(i)*scale) {
			cells[i] = min(cells[i], cellOf(diagnosis.PodAbsent))
		}
	}
	return &row{groups: []*diagnosis.Group{g}, cells: cells, scale: scale}
}

func (r *row) name() string {
	name := report.Plain(shorten(r.groups[0].Name, longestName))
	if len(r.groups) > 1 {
		return fmt.Sprintf("%s and %d more", name, len(r.groups)-1)
	}
	return name
}

func (r *row) width() int {
	return len(r.cells) + (len(r.cells)-1)/cellsInBlock
}

func (r *row) remarks() string {
	var remarks []string
	if r.scale > 1 {
		remarks = append(remarks, fmt.Sprintf("%d per mark", r.scale))
	}
	key, domains := "", sets.New[string]()
	for _, g := range r.groups {
		key = cmp.Or(key, g.TopologyKey)
		domains.Insert(g.Domains...)
	}
	key = key[strings.LastIndexByte(key, '/')+1:]
	const mostDomains = 2
	if len(domains) > mostDomains {
		remarks = append(remarks, fmt.Sprintf("%s: %d values", key, len(domains)))
	} else if len(domains) > 0 {
		remarks = append(remarks, key+"="+strings.Join(sets.List(domains), ","))
	}
	return report.Plain(strings.Join(remarks, "  "))
}

func (s style) draw(cells []int) string {
	var blocks []string
	for block := range slices.Chunk(cells, cellsInBlock) {
		var drawn strings.Builder
		for _, cell := range block {
			drawn.WriteString(s.paint(marks[cell].colour, marks[cell].symbol))
		}
		blocks = append(blocks, drawn.String())
	}
	return strings.Join(blocks, " ")
}

func (p *page) legend(counts map[diagnosis.PodState]int64) {
	var entries []string
	for _, m := range marks {
		if count := counts[m.state]; count > 0 {
			entries = append(entries, fmt.Sprintf("%s %s (%d)", p.paint(m.colour, m.symbol), m.label, count))
		}
	}
	const entriesInLine = 4
	for line := range slices.Chunk(entries, entriesInLine) {
		p.WriteString("  " + strings.Join(line, "   ") + "\n")
	}
}
