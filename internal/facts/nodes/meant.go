package nodes

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/names"
)

// Meant returns the resource of some shapes that a name, which none of them has, looks like a mistyping of. Another
// vendor's device, or another size of one, is no mistyping.
func Meant(shapes []Shape, name corev1.ResourceName) string {
	if Most(shapes, name) > 0 {
		return ""
	}
	var candidates []string
	for _, shape := range shapes {
		for _, other := range shape.Allocatable.Names() {
			if resembles(string(name), string(other)) && !slices.Contains(candidates, string(other)) {
				candidates = append(candidates, string(other))
			}
		}
	}
	return names.Nearest(string(name), candidates)
}

func resembles(name, known string) bool {
	digits := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text)
	}
	vendor := func(text string) string { return strings.SplitN(path.Dir(text), ".", 2)[0] }
	return digits(name) == digits(known) && names.Resembles(vendor(name), vendor(known)) &&
		(names.Near(name, known, 2) && names.Near(path.Base(name), path.Base(known), 2) || path.Base(name) == path.Base(known))
}
