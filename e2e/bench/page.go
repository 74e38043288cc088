package main

import (
	"errors"
	"fmt"
	"strings"
)

const (
	pageFile  = "docs/performance.md"
	chartFile = "docs/performance.svg"
)

// writePage rewrites the chart, and the parts of the page that come from the stored results.
func writePage() error {
	stored, err := load()
	if err != nil {
		return err
	}
	old, err := readFile(pageFile)
	if err != nil {
		return err
	}
	page, all := string(old), stored.figures()
	for name, content := range map[string]string{
		"targets": targetTable(all), "figures": tables(all), "estimate": estimateTable(all), "conditions": conditionTable(stored),
	} {
		if page, err = fill(page, name, content); err != nil {
			return fmt.Errorf("%s: %w", pageFile, err)
		}
	}
	return errors.Join(writeFile(pageFile, []byte(page)), writeFile(chartFile, []byte(chart(all))))
}

// fill replaces what stands between the two comments with that name.
func fill(page, name, content string) (string, error) {
	begin, end := "<!-- begin "+name+" -->\n", "<!-- end "+name+" -->"
	before, rest, _ := strings.Cut(page, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("the comments that begin and end %q are missing", name)
	}
	return before + begin + "\n" + content + "\n" + end + after, nil
}

func conditionTable(stored results) string {
	rows := [][]string{{"`-measure`", "Date", "Machine", "`-rounds`", "Seconds", "Load average before, after"}}
	for _, m := range measures {
		if r, ok := stored[m.name]; ok {
			rows = append(rows, []string{
				"`" + m.name + "`", r.Date, fmt.Sprintf("%d cores, %s, %s", r.Cores, r.CPU, r.Go),
				fmt.Sprint(r.Rounds), fmt.Sprint(r.Seconds), fmt.Sprintf("%.1f, %.1f", r.LoadBefore, r.LoadAfter),
			})
		}
	}
	return markdown(rows)
}
