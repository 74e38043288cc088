package compat

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"strings"
)

func parse(path string) *ast.File {
	return must(parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution))
}

// goSurface lists the exported names of the importable packages. The values of constants are part of
// it, and with them every label and annotation.
func goSurface() (lines []string) {
	for _, path := range sources("api/*.go", "api/*/*.go", "certs/*.go", "defaulting/*.go", "validation/*.go", "webhooks/*.go", "workload/*.go") {
		file := parse(path)
		for _, declaration := range file.Decls {
			for _, name := range exported(declaration) {
				lines = append(lines, "go "+file.Name.Name+"."+name)
			}
		}
	}
	return lines
}

func exported(declaration ast.Decl) (names []string) {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		receiver := ""
		if function.Recv != nil {
			receiver = strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*") + "."
		}
		if !function.Name.IsExported() || !token.IsExported(receiver+function.Name.Name) {
			return nil
		}
		return []string{receiver + function.Name.Name + typesOf(function.Type.Params) + typesOf(function.Type.Results)}
	}
	for _, spec := range declaration.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			names = append(names, exportedValues(spec)...)
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				names = append(append(names, spec.Name.Name), exportedMembers(spec)...)
			}
		}
	}
	return names
}

func exportedValues(spec *ast.ValueSpec) (names []string) {
	for i, name := range spec.Names {
		if name.IsExported() && i < len(spec.Values) {
			names = append(names, name.Name+" = "+types.ExprString(spec.Values[i]))
		} else if name.IsExported() {
			names = append(names, name.Name)
		}
	}
	return names
}

func members(spec *ast.TypeSpec) []*ast.Field {
	switch t := spec.Type.(type) {
	case *ast.StructType:
		return t.Fields.List
	case *ast.InterfaceType:
		return t.Methods.List
	}
	return nil
}

func exportedMembers(spec *ast.TypeSpec) (names []string) {
	for _, member := range members(spec) {
		if len(member.Names) == 0 {
			names = append(names, spec.Name.Name+" embeds "+types.ExprString(member.Type))
		}
		for _, name := range member.Names {
			if name.IsExported() {
				names = append(names, spec.Name.Name+"."+name.Name+" "+types.ExprString(member.Type))
			}
		}
	}
	return names
}

// typesOf leaves out the names of parameters, which no caller depends on.
func typesOf(list *ast.FieldList) string {
	var all []string
	if list != nil {
		for _, field := range list.List {
			for range max(len(field.Names), 1) {
				all = append(all, types.ExprString(field.Type))
			}
		}
	}
	return "(" + strings.Join(all, ", ") + ")"
}

// jsonFields lists the fields of policies, of stored plans, and of the commands' JSON output.
func jsonFields() (lines []string) {
	for _, path := range sources("api/*/*.go", "internal/plan/*.go", "internal/cli/report/*.go", "internal/cli/render/*.go", "internal/diagnosis/report.go") {
		file := parse(path)
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok {
				continue
			}
			for _, member := range members(spec) {
				if member.Tag == nil {
					continue
				}
				if name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(member.Tag.Value, "`")).Get("json"), ","); name != "" && name != "-" {
					lines = append(lines, "json "+file.Name.Name+"."+spec.Name.Name+"."+name)
				}
			}
		}
	}
	return lines
}
