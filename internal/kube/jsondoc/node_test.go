package jsondoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestALargeNodeFindsWhatASearchWould(t *testing.T) {
	n := &node{raw: "[]"}
	n.expand()
	for step := range 20 * few {
		if n.put(-1, strconv.Itoa(step%(5*few)), &node{}); step%7 == 0 {
			n.remove(len(n.keys) / 2)
		}
		for number := range 6 * few {
			key := strconv.Itoa(number)
			if got, want := n.indexOf(key), slices.Index(n.keys, key); got != want {
				t.Fatalf("after step %d, %q is at %d, want %d", step, key, got, want)
			}
		}
	}
}

func TestAListFindsByAFieldWhatASearchWould(t *testing.T) {
	n := &node{raw: "[]"}
	n.expand()
	for step := range 4 * few {
		element := &node{raw: fmt.Sprintf(`{"a":"%d","b":"%d"}`, step%few, step%5)}
		switch n.put(-1, "", element); step % 7 {
		case 3:
			n.put(0, "", element)
		case 6:
			n.remove(len(n.keys) / 2)
		}
		for _, field := range []string{"a", "b", "a"} {
			for number := range 2 * few {
				entry := fmt.Sprintf(`"%s":"%d"`, field, number)
				want := slices.IndexFunc(n.children, func(child *node) bool { return strings.Contains(child.raw, entry) })
				if got := n.indexOf(fmt.Sprint(field, "=", number)); got != want {
					t.Fatalf("after step %d, %s is at %d, want %d", step, entry, got, want)
				}
			}
		}
	}
}
