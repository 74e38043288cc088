package jsondoc

import (
	"sync"

	"github.com/tidwall/gjson"
)

// View is a value that is only read, on any goroutine. What a look-up went through stays parsed, so that
// many of them cost no more than the document's length. The zero View is a missing value.
type View struct {
	node *node
	// parsing is shared by all views of one document.
	parsing *sync.Mutex
}

// NewView wraps valid JSON.
func NewView(data []byte) View {
	return View{node: New(data).root, parsing: &sync.Mutex{}}
}

// Exists is true of null too.
func (v View) Exists() bool {
	return v.node != nil
}

// IsList says whether the value is a list.
func (v View) IsList() bool {
	return v.Exists() && v.node.isList()
}

// Value returns the value itself.
func (v View) Value() gjson.Result {
	if !v.Exists() {
		return gjson.Result{}
	}
	return gjson.Parse(v.node.raw)
}

// Get goes down by the keys of objects and the indexes of lists.
func (v View) Get(keys ...string) View {
	for _, key := range keys {
		if v.IsList() {
			key = Position + key
		}
		i := v.indexOf(key)
		if i < 0 {
			return View{}
		}
		v.node = v.node.children[i]
	}
	return v
}

// Index returns the place of a list's first element that has some text in a field, or -1.
func (v View) Index(field, text string) int {
	if !v.IsList() {
		return -1
	}
	return v.indexOf(field + "=" + text)
}

func (v View) indexOf(step string) int {
	if !v.Exists() {
		return -1
	}
	v.parsing.Lock()
	defer v.parsing.Unlock()
	return v.node.indexOf(step)
}
