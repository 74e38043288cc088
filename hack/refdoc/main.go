// Command refdoc writes the manual's reference tables from the places that define them: help texts,
// doc comments, the chart's values and its alerts.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:generate go run .

const root = "../.."

// block is what stands between the comments "begin NAME" and "end NAME" of a page.
type block struct {
	page, name string
	write      func() (string, error)
}

var blocks = []block{
	{"annotations.md", "written", writtenNames},
	{"commands.md", "commands", commands},
	{"declared-kinds.md", "fields", kindFields},
	{"install.md", "values", chartValues},
	{"install.md", "flags", serveFlags},
	{"metrics.md", "metrics", metrics},
	{"metrics.md", "alerts", alerts},
	{"validations.md", "variables", variables},
}

func main() {
	for _, b := range blocks {
		page, err := b.filledPage()
		if err == nil {
			err = os.WriteFile(b.path(), []byte(page), 0o600)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "write the %s of docs/%s: %v\n", b.name, b.page, err)
			os.Exit(1)
		}
	}
}

func (b block) path() string { return filepath.Join(root, "docs", b.page) }

// filledPage returns the page with the block as it should be.
func (b block) filledPage() (string, error) {
	page, err := os.ReadFile(b.path())
	if err != nil {
		return "", err
	}
	begin, end := "<!-- begin "+b.name+" -->\n", "<!-- end "+b.name+" -->"
	before, rest, _ := strings.Cut(string(page), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("the comments that begin and end %q are missing", b.name)
	}
	content, err := b.write()
	return before + begin + "<!-- Written by \"make generate\". Edit its source, which hack/refdoc names. -->\n\n" + content + "\n" + end + after, err
}

// table starts with its headings.
type table [][]string

func (t table) String() string {
	var out strings.Builder
	for i, row := range t {
		for _, cell := range row {
			out.WriteString("| " + strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`) + " ")
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return out.String()
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func capitalized(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
