package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// Count is what one rule found in one namespace.
type Count struct {
	Rule      string `json:"rule"`
	Namespace string `json:"namespace"`
	// Workloads counts those with any such finding. The rest count findings, and Waived those of the warnings
	// that would be errors but for an exception or a policy's mode.
	Workloads int `json:"workloads"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Waived    int `json:"waived"`
}

// CountByRule adds the counts to the summary.
func (r *Report) CountByRule() {
	counts := map[[2]string]*Count{}
	for _, result := range r.Results {
		for i, f := range result.Findings {
			key := [2]string{f.Rule, result.Namespace}
			count := cmp.Or(counts[key], &Count{Rule: f.Rule, Namespace: result.Namespace})
			counts[key] = count
			if !slices.ContainsFunc(result.Findings[:i], func(earlier Finding) bool { return earlier.Rule == f.Rule }) {
				count.Workloads++
			}
			count.add(f)
		}
	}
	for _, count := range counts {
		r.Summary.Counts = append(r.Summary.Counts, *count)
	}
	slices.SortFunc(r.Summary.Counts, func(a, b Count) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Namespace, b.Namespace))
	})
}

func (c *Count) add(f Finding) {
	if f.Severity == Error {
		c.Errors++
	} else if c.Warnings++; f.Waiver != nil {
		c.Waived++
	}
}

// Counts writes a table, unless there are none.
func Counts(w io.Writer, counts []Count) error {
	if len(counts) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "RULE\tNAMESPACE\tWORKLOADS\tERRORS\tWARNINGS\tWAIVED")
	for _, c := range counts {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\n", Plain(c.Rule), Plain(c.Namespace), c.Workloads, c.Errors, c.Warnings, c.Waived)
	}
	return table.Flush()
}
