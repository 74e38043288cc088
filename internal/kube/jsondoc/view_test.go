package jsondoc

import (
	"strings"
	"sync"
	"testing"
)

const viewed = `{"a.b": {"*": 1, "0": 2}, "null": null, "list": [{"name": "x=y"}, {"name": "1", "v": [3]}, {"name": "1"}]}`

func TestViewGet(t *testing.T) {
	view := NewView([]byte(viewed))
	var readers sync.WaitGroup
	for path, want := range map[string]string{
		"a.b *": "1", "a.b 0": "2", "null": "null", "list 1 v 0": "3", "list 2": `{"name": "1"}`,
		"a*": "", "missing deeper": "", "null deeper": "", "list 3": "", "list -1": "", "list name=1": "", "list 1 v 0 0": "",
	} {
		readers.Go(func() {
			if got := view.Get(strings.Fields(path)...); got.Value().Raw != want || got.Exists() != (want != "") {
				t.Errorf("%s: got %q, want %q", path, got.Value().Raw, want)
			}
		})
	}
	readers.Wait()
}

func TestViewIndex(t *testing.T) {
	view := NewView([]byte(viewed))
	for _, c := range []struct {
		list, name string
		want       int
	}{{"list", "x=y", 0}, {"list", "1", 1}, {"list", "x", -1}, {"a.b", "1", -1}, {"missing", "1", -1}} {
		if got := view.Get(c.list).Index("name", c.name); got != c.want {
			t.Errorf("%s in %s: got %d, want %d", c.name, c.list, got, c.want)
		}
	}
}
