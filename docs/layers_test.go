package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The picture of the layers is the rule itself: a package imports only those that stand below it.
func TestImportsFollowTheLayers(t *testing.T) {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^│  ([a-z][\w/]*) `).FindAllSubmatch(page, -1) {
		rows = append(rows, string(row[1]))
	}
	// A folder without a row of its own stands where its parent does.
	rowOf := func(folder string) int {
		for folder != "." && !slices.Contains(rows, folder) {
			folder = path.Dir(folder)
		}
		return slices.Index(rows, folder)
	}
	outside := []string{".git", "deploy", "docs", "e2e", "hack", "internal/testing"}
	err = fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(outside, name) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := rowOf(path.Dir(name))
		if own < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if folder, ours := strings.CutPrefix(imported, "github.com/muster-dev/muster/"); ours && rowOf(folder) < own {
				t.Errorf("%s imports %s, which is not below it", name, folder)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
