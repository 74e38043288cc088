// Package jsondoc edits a JSON document in place and records each edit as a JSON Patch operation.
//
// It works on the bytes that the API server sent, so fields unknown to our Go types survive, and a
// patch holds nothing but the edits. Only the parts that a path goes through are parsed.
//
// A path is a list of steps. A step into a list is the name of an element, not its index.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"
)

// Operation is one step of a JSON Patch (RFC 6902).
type Operation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

// MarshalPatch encodes operations. Unlike Marshal, it does not scan their values again.
func MarshalPatch(patch []Operation) []byte {
	out := append(make([]byte, 0, 160*len(patch)), '[')
	for i, operation := range patch {
		if i > 0 {
			out = append(out, ',')
		}
		out = gjson.AppendJSONString(append(out, `{"op":`...), operation.Op)
		out = gjson.AppendJSONString(append(out, `,"path":`...), operation.Path)
		if len(operation.Value) > 0 {
			out = append(append(out, `,"value":`...), operation.Value...)
		}
		out = append(out, '}')
	}
	return append(out, ']')
}

// Document is a JSON object and the edits made to it.
type Document struct {
	root  *node
	patch []Operation
}

// New wraps valid JSON.
func New(data []byte) *Document {
	return &Document{root: &node{raw: strings.TrimSpace(string(data))}}
}

// Clone returns a document with the same content and no edits. It is quicker than New, since what is parsed stays so.
func (d *Document) Clone() *Document {
	return &Document{root: d.root.clone()}
}

// Bytes returns the document as it is now.
func (d *Document) Bytes() []byte {
	return d.root.appendTo(make([]byte, 0, 2*len(d.root.raw)))
}

// Patch returns the operations that lead from the original to the document as it is now.
func (d *Document) Patch() []Operation {
	return d.patch
}

// Get returns the value at a path, or nil where it is missing or null.
func (d *Document) Get(path []string) json.RawMessage {
	if n := d.find(path); n != nil && !n.isNull() {
		return n.appendTo(nil)
	}
	return nil
}

// Has says whether there is a value at a path, other than null.
func (d *Document) Has(path []string) bool {
	n := d.find(path)
	return n != nil && !n.isNull()
}

// Holds says whether the value at a path equals the given one.
func (d *Document) Holds(path []string, value json.RawMessage) bool {
	return Equal(d.Get(path), value)
}

// IsEmpty says whether the value at a path is an object or a list with nothing in it.
func (d *Document) IsEmpty(path []string) bool {
	n := d.find(path)
	if n == nil {
		return false
	}
	n.expand()
	return n.expanded && len(n.children) == 0
}

// Contains says whether the list at a path has an element that equals the given one.
func (d *Document) Contains(path []string, element json.RawMessage) bool {
	return d.find(path).indexOfValue(element) >= 0
}

// Set writes a value, and creates the objects that lead to it. It reports false, and changes nothing,
// where the path leads through a scalar or through a list element that is not there.
func (d *Document) Set(path []string, value json.RawMessage) bool {
	n, pointer := d.root, ""
	for depth, step := range path {
		i := n.indexOf(step)
		if !n.isObject() && i < 0 {
			return false
		}
		pointer += "/" + n.token(i, step)
		if i >= 0 && depth < len(path)-1 && !n.children[i].isNull() {
			n = n.children[i]
			continue
		}
		value = nest(path[depth+1:], value)
		n.put(i, step, &node{raw: string(value)})
		operation := Operation{Op: "add", Path: pointer, Value: value}
		if n.isList() {
			operation.Op = "replace" // In a list, add inserts.
		}
		d.patch = append(d.patch, operation)
		return true
	}
	return false
}

// Append adds an element to the list at a path, and creates the list if need be.
func (d *Document) Append(path []string, element json.RawMessage) bool {
	list := d.find(path)
	if list == nil || list.isNull() {
		return d.Set(path, slices.Concat([]byte("["), element, []byte("]")))
	}
	if !list.isList() {
		return false
	}
	list.expand()
	list.put(-1, nameOf(string(element)), &node{raw: string(element)})
	d.patch = append(d.patch, Operation{Op: "add", Path: d.pointer(path) + "/-", Value: element})
	return true
}

// Remove deletes the value at a path, if there is one.
func (d *Document) Remove(path []string) {
	if len(path) > 0 {
		parent := path[:len(path)-1]
		d.removeChild(parent, d.find(parent).indexOf(path[len(path)-1]))
	}
}

// RemoveElement deletes from the list at a path the first element that equals the given one.
func (d *Document) RemoveElement(path []string, element json.RawMessage) {
	d.removeChild(path, d.find(path).indexOfValue(element))
}

func (d *Document) removeChild(path []string, i int) {
	if i < 0 {
		return
	}
	parent := d.find(path)
	d.patch = append(d.patch, Operation{Op: "remove", Path: d.pointer(path) + "/" + parent.token(i, parent.keys[i])})
	parent.remove(i)
}

func (d *Document) find(path []string) *node {
	n := d.root
	for _, step := range path {
		i := n.indexOf(step)
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// pointer returns the JSON Pointer of a path that exists.
func (d *Document) pointer(path []string) string {
	var pointer strings.Builder
	n := d.root
	for _, step := range path {
		i := n.indexOf(step)
		pointer.WriteString("/" + n.token(i, step))
		n = n.children[i]
	}
	return pointer.String()
}

// nest wraps a value in one object for each step.
func nest(path []string, value json.RawMessage) json.RawMessage {
	if len(path) == 0 {
		return value
	}
	var nested []byte
	for _, step := range path {
		nested = append(gjson.AppendJSONString(append(nested, '{'), step), ':')
	}
	return append(append(nested, value...), strings.Repeat("}", len(path))...)
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Escape makes a key safe to use as one step of a JSON Pointer.
func Escape(key string) string {
	return pointerEscaper.Replace(key)
}

// token returns the JSON Pointer step to a child.
func (n *node) token(i int, key string) string {
	if n.isList() {
		return strconv.Itoa(i)
	}
	return Escape(key)
}

// Equal says whether two values are the same, whatever their key order and spacing. Nil equals nothing.
func Equal(a, b json.RawMessage) bool {
	return a != nil && b != nil && (bytes.Equal(a, b) || jsonpatch.Equal(a, b))
}

// Marshal encodes a value of a type that always can be, such as an API type.
func Marshal[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
