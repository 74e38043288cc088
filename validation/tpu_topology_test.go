package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUTopology(t *testing.T) {
	testPairs(t, "tpu-topology", []pair{
		{
			name: "wrong dimensions", of: onTPUs(sample.Job, "tpu-v5p-slice", "", "4"),
			field: topologyField, bad: "2x2", good: "2x2x1", says: "3 dimensions",
		},
		{name: "no such shape", of: onTPUs(sample.Job, "tpu-v6e-slice", "", "4"), field: topologyField, bad: "1x4", good: "2x2"},
		{
			name: "by affinity", of: onTPUs(sample.Job, "tpu-v6e-slice", "", "4").With(requiredTerm, "{key: cloud.google.com/gke-tpu-topology, operator: In}"),
			field: requiredTerm + ".values", bad: "[2x2x1]", good: "[2x2]", at: "$pod.affinity.nodeAffinity",
		},
	})
}

const requiredTerm = "$pod.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0]"
