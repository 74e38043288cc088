package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestPodPriority(t *testing.T) {
	testPairs(t, "pod-priority", []pair{
		{name: "priority", of: sample.Job, field: "$pod.priority", bad: "1000", good: "0"},
		{
			name: "no class", of: sample.Job.With("$pod.preemptionPolicy", "Never"),
			field: "$pod.priorityClassName", bad: "", good: "batch", at: "$pod.preemptionPolicy",
		},
	})
}
