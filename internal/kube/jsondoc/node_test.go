package jsondoc

import (
	"slices"
	"strconv"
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
