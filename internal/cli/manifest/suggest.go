package manifest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/muster-dev/muster/internal/kube/names"
)

// suggest returns the end of the message for an unknown field: the right spelling, or the right place.
func suggest(unknown *place) string {
	siblings := slices.Sorted(maps.Keys(unknown.parent.fields()))
	name := unknown.key
	nearest := names.Nearest(name, siblings)
	spelling := fmt.Sprintf("; did you mean %q?", nearest)
	if Resembles(name, nearest) {
		return spelling
	}
	if name == "apiVersion" || name == "kind" {
		return "; only the whole object has one, so remove it"
	}
	if home := findHome(unknown.parent, name); home != nil {
		if home.path == nil {
			return "; it belongs at the top level"
		}
		return "; it belongs under " + home.path.String()
	}
	if names.Near(name, nearest, len(nearest)/2) {
		return spelling
	}
	return "; unless the cluster is newer than Muster and knows it, it is refused or dropped"
}

// Resembles says whether name is the right one but for case, or a slip or two of the hand.
func Resembles(name, right string) bool {
	return names.Near(name, right, min(2, len(right)/2))
}

// findHome returns the closest place that has a field of that name, as wrong indentation would miss it.
// It searches outward, through parents and children alike.
func findHome(from *place, name string) *place {
	const farthest = 3
	seen := map[reflect.Type]bool{from.goType: true}
	ring := []*place{from}
	for range farthest {
		var next []*place
		for _, p := range ring {
			for _, neighbour := range p.neighbours() {
				if neighbour.fields()[name] != nil {
					return neighbour
				}
				if !seen[neighbour.goType] {
					seen[neighbour.goType] = true
					next = append(next, neighbour)
				}
			}
		}
		ring = next
	}
	return nil
}

// neighbours returns the struct above p, and those below it that a user may write.
func (p *place) neighbours() (structs []*place) {
	for above := p.parent; above != nil && len(structs) == 0; above = above.parent {
		if above.is(reflect.Struct) {
			structs = append(structs, above)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.fields())) {
		below := p.child(key)
		if below.is(reflect.Slice) {
			below = below.item(0)
		}
		if below.is(reflect.Struct) && !slices.Contains(writtenByServers, key) {
			structs = append(structs, below)
		}
	}
	return structs
}

var writtenByServers = []string{"status", "managedFields", "ownerReferences", "ephemeralContainers"}
