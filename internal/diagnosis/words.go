package diagnosis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func plural[T int | int32 | int64](count T, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// joinWords gives "a, b or c".
func joinWords(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// someOf gives "a, b, c and 7 more".
func someOf(words []string) string {
	const shown = 4
	if len(words) > shown {
		words = append(slices.Clone(words[:shown-1]), fmt.Sprintf("%d more", len(words)-shown+1))
	}
	return joinWords(words, "and")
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
