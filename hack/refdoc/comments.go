package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/muster-dev/muster/api"
)

// entry is a constant or a field, with the name that users write.
type entry struct {
	goName, name, comment string
}

var (
	identifier = regexp.MustCompile(`\b[A-Z]\w+`)
	// subject matches the names that a comment is about, and a verb that says nothing more.
	subject = regexp.MustCompile(`^([A-Z]\w+(?:(?:,| and) [A-Z]\w+)*) (?:is |are |says that )?`)
)

// describe gives a row for each comment. Every entry must be the subject of one, so that none goes undescribed.
func describe(prefix string, entries []entry) (rows table, err error) {
	names, described := map[string]string{}, map[string]bool{}
	for _, e := range entries {
		names[e.goName] = e.name
	}
	for _, e := range entries {
		comment := strings.Join(strings.Fields(e.comment), " ")
		if match := subject.FindStringSubmatch(comment); match != nil {
			var subjects []string
			for _, goName := range identifier.FindAllString(match[1], -1) {
				described[goName] = true
				subjects = append(subjects, code(prefix+names[goName]))
			}
			meaning := identifier.ReplaceAllStringFunc(comment[len(match[0]):], func(word string) string {
				if name, ok := names[word]; ok {
					return code(name)
				}
				return word
			})
			rows = append(rows, []string{strings.Join(subjects, ", "), capitalized(meaning)})
		}
		if !described[e.goName] {
			return nil, fmt.Errorf("no comment starts with %s", e.goName)
		}
	}
	return rows, nil
}

func parse(file string) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), filepath.Join(root, file), nil, parser.ParseComments)
}

// object is a Go struct, and the path under which users find its fields.
type object struct {
	goName, path string
}

func fields(file, heading string, objects ...object) (string, error) {
	parsed, err := parse(file)
	if err != nil {
		return "", err
	}
	rows := table{{heading, "Meaning"}}
	for _, o := range objects {
		more, err := describe(o.path, fieldsOf(parsed, o.goName))
		if err != nil {
			return "", fmt.Errorf("%s, in %s: %w", file, o.goName, err)
		}
		if len(more) == 0 {
			return "", fmt.Errorf("%s has no struct %s", file, o.goName)
		}
		rows = append(rows, more...)
	}
	return rows.String(), nil
}

func fieldsOf(file *ast.File, goName string) (entries []entry) {
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.TypeSpec)
		if !ok || spec.Name.Name != goName {
			continue
		}
		for node := range ast.Preorder(spec) {
			if field, ok := node.(*ast.Field); ok && field.Tag != nil {
				name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
				entries = append(entries, entry{field.Names[0].Name, name, field.Doc.Text()})
			}
		}
	}
	return entries
}

func kindFields() (string, error) {
	return fields("workload/declared/spec.go", "Field", object{"Spec", ""}, object{"Role", "roles[]."},
		object{"Resource", "roles[].resources[]."}, object{"Volume", "volumes[]."}, object{"Pods", "pods."})
}

func variables() (string, error) {
	return fields("internal/expression/variables.go", "Variable", object{"Workload", "workload."}, object{"Role", "role."})
}

// writtenNames gives a table for each group of constants whose comment says that Muster writes them.
func writtenNames() (string, error) {
	file, err := parse("api/names.go")
	if err != nil {
		return "", err
	}
	var tables []string
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || !strings.Contains(group.Doc.Text(), "that Muster writes") {
			continue
		}
		rows, err := describe("", constantsOf(group))
		if err != nil {
			return "", fmt.Errorf("api/names.go: %w", err)
		}
		heading, _, _ := strings.Cut(group.Doc.Text(), "s that Muster writes")
		tables = append(tables, slices.Insert(rows, 0, []string{heading, "Meaning"}).String())
	}
	return strings.Join(tables, "\n"), nil
}

func constantsOf(group *ast.GenDecl) (entries []entry) {
	for _, spec := range group.Specs {
		constant := spec.(*ast.ValueSpec)
		name := strings.Join(literalsIn(constant), "")
		if _, prefixed := constant.Values[0].(*ast.BinaryExpr); prefixed {
			name = api.Prefix + name
		}
		if strings.HasSuffix(name, "-") {
			name += "HASH"
		}
		entries = append(entries, entry{constant.Names[0].Name, name, constant.Doc.Text()})
	}
	return entries
}
