package jsondoc

import (
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

func TestEdits(t *testing.T) {
	const original = `{"a": {"x": 1, "n": null}, "list": [{"name": "one"}, {"name": "two", "v": 2}], "big": 12345678901234567890}`
	steps := func(path string) []string { return strings.Split(path, ".") }
	for name, test := range map[string]struct {
		edit  func(*Document)
		patch string
	}{
		"missing parents are made":    {func(d *Document) { d.Set(steps("b.c"), []byte("1")) }, `[{"op":"add","path":"/b","value":{"c":1}}]`},
		"a null parent is replaced":   {func(d *Document) { d.Set(steps("a.n.c"), []byte("1")) }, `[{"op":"add","path":"/a/n","value":{"c":1}}]`},
		"a key stays text":            {func(d *Document) { d.Set([]string{"a", `~/"`}, []byte("1")) }, `[{"op":"add","path":"/a/~0~1\"","value":1}]`},
		"an element goes by its name": {func(d *Document) { d.Set(steps("list.two.v"), []byte("3")) }, `[{"op":"add","path":"/list/1/v","value":3}]`},
		"an element is replaced":      {func(d *Document) { d.Set(steps("list.one"), []byte("{}")) }, `[{"op":"replace","path":"/list/0","value":{}}]`},
		"no element is made up":       {func(d *Document) { d.Set(steps("list.three.v"), []byte("3")) }, `null`},
		"no scalar is overwritten":    {func(d *Document) { d.Set(steps("a.x.y"), []byte("3")) }, `null`},
		"a list is made, then grows":  {func(d *Document) { d.Append(steps("l"), []byte("1")); d.Append(steps("l"), []byte("2")) }, `[{"op":"add","path":"/l","value":[1]},{"op":"add","path":"/l/-","value":2}]`},
		"an element is found by value": {
			func(d *Document) { d.RemoveElement(steps("list"), []byte(`{"v":2,"name":"two"}`)) }, `[{"op":"remove","path":"/list/1"}]`,
		},
		"removing nothing is no edit": {func(d *Document) { d.Remove(steps("a.y.z")) }, `null`},
	} {
		document := New([]byte(original))
		test.edit(document)
		if got := string(Marshal(document.Patch())); got != test.patch {
			t.Errorf("%s: got %s, want %s", name, got, test.patch)
		}
		patch, _ := jsonpatch.DecodePatch(Marshal(document.Patch()))
		if want, err := patch.Apply([]byte(original)); err != nil || !Equal(want, document.Bytes()) || !strings.Contains(string(document.Bytes()), "12345678901234567890") {
			t.Errorf("%s: the document is %s, but the patch gives %s (%v)", name, document.Bytes(), want, err)
		}
	}
}

func TestWhatIsEmpty(t *testing.T) {
	document := New([]byte(`{"object":{ },"list":[],"emptied":{"x":1},"full":{"x":{}},"text":"","null":null}`))
	document.Remove([]string{"emptied", "x"})
	for key, want := range map[string]bool{"object": true, "list": true, "emptied": true, "full": false, "text": false, "null": false, "missing": false} {
		if got := document.IsEmpty([]string{key}); got != want {
			t.Errorf("%s: got %t, want %t", key, got, want)
		}
	}
}

func TestACloneIsEditedApart(t *testing.T) {
	original := New([]byte(`{"a":{"x":1,"y":2}}`))
	original.Set([]string{"b"}, []byte("3"))
	original.Has([]string{"a", "x"})
	clone := original.Clone()
	clone.Remove([]string{"a", "x"})
	original.Set([]string{"a", "y"}, []byte("4"))
	if got := string(original.Bytes()) + string(clone.Bytes()) + string(Marshal(clone.Patch())); got != `{"a":{"x":1,"y":4},"b":3}{"a":{"y":2},"b":3}[{"op":"remove","path":"/a/x"}]` {
		t.Errorf("the original, the clone and its patch are %s", got)
	}
}
