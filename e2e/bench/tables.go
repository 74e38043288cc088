package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// distinct returns the values of one field of the figures, in the order of their first use.
func distinct(all figures, field func(figure) string) (values []string) {
	for _, f := range all {
		if !slices.Contains(values, field(f)) {
			values = append(values, field(f))
		}
	}
	return values
}

// tables returns every figure as Markdown.
func tables(all figures) string {
	var sections []string
	for _, name := range distinct(all, func(f figure) string { return f.Table }) {
		sections = append(sections, "### "+name+"\n\n"+table(all, name))
	}
	return strings.Join(sections, "\n")
}

func table(all figures, name string) string {
	all = slices.DeleteFunc(slices.Clone(all), func(f figure) bool { return f.Table != name })
	columns := distinct(all, func(f figure) string { return f.Column })
	rows := [][]string{append([]string{""}, columns...)}
	for _, row := range distinct(all, func(f figure) string { return f.Row }) {
		cells := []string{row}
		for _, column := range columns {
			cells = append(cells, cell(all, all.index(name, row, column)))
		}
		rows = append(rows, cells)
	}
	return markdown(rows)
}

// cell is a median, with the least and the greatest sample if they differ.
func cell(all figures, i int) string {
	if i < 0 {
		return ""
	}
	samples := all[i].Samples
	median, least, greatest := number(quantile(samples, 0.5)), number(slices.Min(samples)), number(slices.Max(samples))
	if least == greatest {
		return median
	}
	return fmt.Sprintf("%s (%s–%s)", median, least, greatest)
}

// number keeps three digits, or all that come before the point.
func number(value float64) string {
	decimals := 0
	if size := math.Abs(value); size < 9.995 {
		decimals = 2
	} else if size < 99.95 {
		decimals = 1
	}
	return message.NewPrinter(language.English).Sprintf("%.*f", decimals, value)
}

// markdown lays out a table whose first row is its head, so that it reads well in a terminal too.
func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	var out strings.Builder
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, text := range row {
			fmt.Fprintf(&out, "| %-*s ", widths[i], text)
		}
		out.WriteString("|\n")
	}
	return out.String()
}
