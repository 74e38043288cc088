package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Summary counts what was checked and what was skipped.
type Summary struct {
	Files     int `json:"files"`
	Workloads int `json:"workloads"`
	Policies  int `json:"policies"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	// Skipped counts documents by the reason, which for an object of another kind is that kind.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Unreadable counts the files and documents that could not be checked.
	Unreadable int `json:"unreadable"`
}

// String returns the summary as one line.
func (s Summary) String() string {
	line := "checked " + count(s.Workloads, "workload", "workloads")
	if s.Policies > 0 {
		line += " and " + count(s.Policies, "policy", "policies")
	}
	line += fmt.Sprintf(" in %s: %s, %s",
		count(s.Files, "file", "files"), count(s.Errors, "error", "errors"), count(s.Warnings, "warning", "warnings"))
	if len(s.Skipped) > 0 {
		line += "; skipped " + s.skipped()
	}
	if s.Unreadable > 0 {
		line += "; could not read " + count(s.Unreadable, "input", "inputs")
	}
	return line
}

// skipped names the most common reasons.
func (s Summary) skipped() string {
	const mostNamed = 5
	reasons := slices.SortedFunc(maps.Keys(s.Skipped), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Skipped[b], s.Skipped[a]), cmp.Compare(a, b))
	})
	total := 0
	for i, reason := range reasons {
		total += s.Skipped[reason]
		reasons[i] = fmt.Sprintf("%d %s", s.Skipped[reason], reason)
	}
	if len(reasons) > mostNamed {
		reasons = append(reasons[:mostNamed], "...")
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(reasons, ", "))
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
