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
