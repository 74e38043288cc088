package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestPodPriority(t *testing.T) {
	ruletest.Run(t, "pod-priority", []ruletest.Pair{
		{Name: "priority", Of: sample.Job, Field: "$pod.priority", Bad: "1000", Good: "0"},
		{
			Name: "no class", Of: sample.Job.With("$pod.preemptionPolicy", "Never"),
			Field: "$pod.priorityClassName", Bad: "", Good: "batch", At: "$pod.preemptionPolicy",
		},
	})
}
