package diagnosis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/words"
)

// someOf gives "a, b, c and 7 more".
func someOf(items []string) string {
	const shown = 4
	if len(items) > shown {
		items = append(slices.Clone(items[:shown-1]), fmt.Sprintf("%d more", len(items)-shown+1))
	}
	return words.Join(items, "and")
}

// quote returns a line of evidence in another's words, or none if it said nothing.
func quote(speaker, message string) []string {
	if message = strings.TrimSpace(message); message == "" {
		return nil
	}
	return []string{speaker + ": " + message}
}

// amounts gives "cpu=2, memory=1Gi".
func amounts(list corev1.ResourceList) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(list)) {
		parts = append(parts, string(name)+"="+new(list[name]).String())
	}
	return strings.Join(parts, ", ")
}
