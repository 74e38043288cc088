package names

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that takes the fewest edits to reach from text, ignoring case.
func Nearest(text string, candidates []string) string {
	const longestCompared = 128 // The comparison is quadratic, and text comes from users.
	text = strings.ToLower(text[:min(len(text), longestCompared)])
	best, bestDistance := "", -1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(text, strings.ToLower(candidate)); bestDistance < 0 || d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Near says whether text is a known name but for its case and a few slips.
func Near(text, known string, slips int) bool {
	const longest = 253 // The comparison is quadratic, and both may come from users.
	return known != "" && len(known) <= longest && len(text) <= len(known)+slips &&
		levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(known)) <= slips
}

// Resembles is Near with a slip for every four letters, up to two.
func Resembles(text, known string) bool {
	return Near(text, known, min(len(known)/4, 2))
}

// Meant returns the candidate that text looks like a mistyping of, if any. One that is merely the nearest would mislead.
func Meant(text string, candidates []string) string {
	if nearest := Nearest(text, candidates); Near(text, nearest, min(len(text)/2, 2)) {
		return nearest
	}
	return ""
}
