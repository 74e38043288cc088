package workload

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Path is a place in the manifest that the user wrote. The nil Path is the whole object.
type Path struct {
	parent *Path
	form   pathForm
	name   string
	index  int
}

type pathForm uint8

const (
	pathChild pathForm = iota
	pathKey
	pathItem
)

// NewPath returns the path to a field, from the top of the object.
func NewPath(names ...string) *Path {
	return (*Path)(nil).Child(names...)
}

// Child returns the path to a field below p.
func (p *Path) Child(names ...string) *Path {
	for _, name := range names {
		p = &Path{parent: p, name: name}
	}
	return p
}

// Key returns the path to an entry of the map at p.
func (p *Path) Key(key string) *Path {
	return &Path{parent: p, form: pathKey, name: key}
}

// Item returns the path to an element of the list at p, which has the given name. In a list
// with another key, the name is FIELD=VALUE.
func (p *Path) Item(index int, name string) *Path {
	return &Path{parent: p, form: pathItem, name: name, index: index}
}

// Index returns the position of the list element that p is.
func (p *Path) Index() int {
	return p.index
}

// Field returns the path in the form that findings use.
func (p *Path) Field() *field.Path {
	if p == nil {
		return nil
	}
	switch parent := p.parent.Field(); p.form {
	case pathKey:
		return parent.Key(p.name)
	case pathItem:
		return parent.Index(p.index)
	default:
		return parent.Child(p.name)
	}
}

// String returns the path in Kubernetes style, such as spec.replicatedJobs[0].name.
func (p *Path) String() string {
	return string(p.appendTo(make([]byte, 0, 128)))
}

func (p *Path) appendTo(text []byte) []byte {
	if p == nil {
		return text
	}
	switch text = p.parent.appendTo(text); {
	case p.form == pathKey:
		return append(append(append(text, '['), p.name...), ']')
	case p.form == pathItem:
		return append(strconv.AppendInt(append(text, '['), int64(p.index), 10), ']')
	case p.parent != nil:
		text = append(text, '.')
	}
	return append(text, p.name...)
}

// Steps returns the path with each list element given by its name, which outlives a reordering.
func (p *Path) Steps() []string {
	steps := make([]string, 0, 12)
	for ; p != nil; p = p.parent {
		steps = append(steps, p.name)
	}
	slices.Reverse(steps)
	return steps
}
