package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/words"
)

// Summary counts what was checked and what was skipped.
type Summary struct {
	Files     int `json:"files"`
	Workloads int `json:"workloads"`
	Policies  int `json:"policies"`
	// Kinds counts the WorkloadKinds among the inputs.
	Kinds    int `json:"kinds,omitempty"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Skipped counts documents by the reason, which for an object of another kind is KIND.GROUP.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Unreadable counts the files and documents that could not be checked.
	Unreadable int `json:"unreadable"`
	// Namespaces and Counts are set where the workloads came from a cluster.
	Namespaces *int    `json:"namespaces,omitempty"`
	Counts     []Count `json:"counts,omitempty"`
}

// String returns the summary as one line.
func (s Summary) String() string {
	line := "checked " + words.Count(s.Workloads, "workload")
	if s.Policies == 1 {
		line += " and 1 policy"
	} else if s.Policies > 1 {
		line += fmt.Sprintf(" and %d policies", s.Policies)
	}
	if s.Kinds > 0 {
		line += " and " + words.Count(s.Kinds, "kind")
	}
	sources := words.Count(s.Files, "file")
	if s.Namespaces != nil {
		sources = words.Count(*s.Namespaces, "namespace")
	}
	line += fmt.Sprintf(" in %s: %s, %s", sources, words.Count(s.Errors, "error"), words.Count(s.Warnings, "warning"))
	if len(s.Skipped) > 0 {
		line += "; skipped " + s.skipped()
	}
	if s.Unreadable > 0 {
		line += "; could not read " + words.Count(s.Unreadable, "input")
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
