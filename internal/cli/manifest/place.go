package manifest

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// place is a path in an object, with the Go type that belongs there.
type place struct {
	parent *place
	path   *field.Path
	// key is the name of a struct's field.
	key string
	// goType is nil at and below a field that the type does not have.
	goType reflect.Type
}

// is leaves out a type that decodes itself.
func (p *place) is(kind reflect.Kind) bool {
	return p.goType != nil && p.goType.Kind() == kind && !reflect.PointerTo(p.goType).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func (p *place) child(key string) *place {
	if p.is(reflect.Map) {
		return &place{parent: p, path: p.path.Key(key), goType: indirect(p.goType.Elem())}
	}
	return &place{parent: p, key: key, path: p.path.Child(key), goType: p.fields()[key]}
}

func (p *place) item(i int) *place {
	item := &place{parent: p, path: p.path.Index(i)}
	if p.is(reflect.Slice) {
		item.goType = indirect(p.goType.Elem())
	}
	return item
}

// fields returns the types of a struct's fields by their JSON names, and nil for anything else.
func (p *place) fields() fieldTypes {
	if !p.is(reflect.Struct) {
		return nil
	}
	return fieldsOf(p.goType)
}

type fieldTypes map[string]reflect.Type

var knownFields sync.Map // From reflect.Type to fieldTypes.

func fieldsOf(structType reflect.Type) fieldTypes {
	if known, found := knownFields.Load(structType); found {
		return known.(fieldTypes)
	}
	fields := fieldTypes{}
	for f := range structType.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			maps.Copy(fields, fieldsOf(indirect(f.Type)))
		case name != "-" && f.IsExported():
			fields[cmp.Or(name, f.Name)] = indirect(f.Type)
		}
	}
	knownFields.Store(structType, fields)
	return fields
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
