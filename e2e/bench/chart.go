package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart's measures, in pixels.
const (
	chartWidth = 720
	margin     = 16
	barsStart  = 130
	longestBar = 510
	lineHeight = 24
)

// A panel is one bar for each side that has a value.
type panel struct {
	title string
	value func(side string) float64
}

// chart draws the headline figures as SVG, on white so that it reads in a dark theme too.
func chart(all figures) string {
	row := func(table, row string) func(string) float64 {
		return func(side string) float64 { return all.median(table, row, side) }
	}
	var body strings.Builder
	y := 0
	for _, p := range []panel{
		{"Server CPU to default and validate a typical JobSet, µs (less is better)", all.workloadCPU},
		{"Server CPU for a LeaderWorkerSet's pod, µs (less is better)", row(cpuTable, lwsPod)},
		{"Resident memory when idle, MiB (less is better)", row(residentTable, idleRow)},
		{"Workloads checked offline in a second (more is better)", row(checkTable, rateRow)},
	} {
		y = p.draw(&body, y)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>Muster beside its peers</title>
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, chartWidth, y+margin, &body)
}

// draw writes the panel below y, and returns where it ends.
func (p panel) draw(out *strings.Builder, y int) int {
	sides := []string{floor, muster, jobSetOwn, lwsOwn, gatekeeper, kyverno, kubeconform, gator}
	sides = slices.DeleteFunc(sides, func(side string) bool { return math.IsNaN(p.value(side)) })
	greatest := 0.0
	for _, side := range sides {
		greatest = max(greatest, p.value(side))
	}
	y += margin + lineHeight/2
	fmt.Fprintf(out, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", margin, y, html.EscapeString(p.title))
	for _, side := range sides {
		y += lineHeight
		colour, length := "#afb8c1", int(math.Ceil(longestBar*p.value(side)/greatest))
		if side == muster {
			colour = "#0969da"
		}
		fmt.Fprintf(out, `<text x="%d" y="%d" text-anchor="end">%s</text>`, barsStart-8, y, html.EscapeString(side))
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="16" fill="%s"/>`, barsStart, y-13, length, colour)
		fmt.Fprintf(out, `<text x="%d" y="%d">%s</text>`+"\n", barsStart+length+6, y, number(p.value(side)))
	}
	return y + margin/2
}
