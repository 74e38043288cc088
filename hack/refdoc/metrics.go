package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// metrics reads the source, since a metric with labels shows in no registry before it has a series.
func metrics() (string, error) {
	var rows table
	for _, pattern := range []string{"webhooks/*.go", "internal/*/*.go"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil {
			return "", err
		}
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				return "", fmt.Errorf("read metrics: %w", err)
			}
			rows = append(rows, metricRows(file)...)
		}
	}
	slices.SortFunc(rows, slices.Compare)
	return append(table{{"Metric", "Labels", "Meaning"}}, rows...).String(), nil
}

// metricRows finds the calls whose literal texts are a metric's name, its help and then its labels.
func metricRows(file *ast.File) (rows table) {
	ast.Inspect(file, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return true
		}
		if function, ok := call.Fun.(*ast.SelectorExpr); !ok || !strings.HasPrefix(function.Sel.Name, "New") {
			return true
		}
		texts := literalsIn(call)
		if len(texts) < 2 || !strings.HasPrefix(texts[0], "muster_") {
			return true
		}
		var labels []string
		for _, label := range texts[2:] {
			labels = append(labels, code(label))
		}
		rows = append(rows, []string{code(texts[0]), strings.Join(labels, ", "), texts[1]})
		return false
	})
	return rows
}

func literalsIn(node ast.Node) (texts []string) {
	for node := range ast.Preorder(node) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			texts = append(texts, text)
		}
	}
	return texts
}
