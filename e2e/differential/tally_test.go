package differential

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/muster-dev/muster/validation"
)

// beyondPods are the rules whose faults show only on a kubelet or on hardware, after the pods are created.
var beyondPods = []string{"memory-limit", "elastic-bounds", "tpu-topology", "tpu-chips", "tpu-hosts"}

// verdict compares Muster's answer with the cluster's.
type verdict int

const (
	bothAccept verdict = iota
	refusedByCluster
	failedWithSign
	failedSilently
	needsHardware
	negativeCount
	ranByLuck
	warnedOnly
	falseRefusal
	miss
	verdicts
)

var verdictNames = [verdicts]string{
	"ran, admitted", "stock refuses", "fails with a sign", "fails silently", "needs a kubelet", "negative count", "short hash", "short, warned", "false refusals", "misses",
}

func (t *trial) verdict() verdict {
	only := func(holds func(validation.Finding) bool) bool {
		return !slices.ContainsFunc(t.faults, func(f validation.Finding) bool { return !holds(f) })
	}
	later := func(f validation.Finding) bool {
		// KubeRay looks for that port only once the head is ready.
		return slices.Contains(beyondPods, f.Rule) || strings.Contains(f.Message, "a port named dashboard")
	}
	switch {
	case len(t.faults) == 0 && t.ran():
		return bothAccept
	case len(t.faults) == 0 && t.shortAsWarned():
		return warnedOnly
	case len(t.faults) == 0:
		return miss
	case t.refusal != nil:
		return refusedByCluster
	case !t.ran() && (t.complaint != "" || t.failed):
		return failedWithSign
	case !t.ran():
		return failedSilently
	case only(later):
		return needsHardware
	case only(func(f validation.Finding) bool {
		return later(f) || f.Rule == "replica-count" && strings.HasPrefix(f.Message, "Invalid value: -")
	}):
		return negativeCount // No number of pods is all of them.
	case t.luckyHash && only(func(f validation.Finding) bool { return later(f) || f.Rule == "name-length" }):
		return ranByLuck
	default:
		return falseRefusal
	}
}

// table counts the verdicts by kind.
func table(trials []*trial) string {
	const total = "All"
	counts := map[string]*[verdicts]int{total: {}}
	var rows []string
	for _, t := range trials {
		kind := t.Manifest.String()
		if counts[kind] == nil {
			counts[kind], rows = &[verdicts]int{}, append(rows, kind)
		}
		counts[kind][t.verdict()]++
		counts[total][t.verdict()]++
	}
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "\t"+strings.Join(verdictNames[:], "\t"))
	for _, row := range append(rows, total) {
		fmt.Fprint(columns, row)
		for _, count := range counts[row] {
			fmt.Fprint(columns, "\t", count)
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // A strings.Builder never fails.
	return out.String()
}
