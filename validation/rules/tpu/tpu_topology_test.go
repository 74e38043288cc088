package tpu_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTPUTopology(t *testing.T) {
	ruletest.Run(t, "tpu-topology", []ruletest.Pair{
		{
			Name: "wrong dimensions", Of: sample.OnTPUs(sample.Job, "tpu-v5p-slice", "", "4"),
			Field: sample.TopologyField, Bad: "2x2", Good: "2x2x1", Says: "3 dimensions",
		},
		{Name: "no such shape", Of: sample.OnTPUs(sample.Job, "tpu-v6e-slice", "", "4"), Field: sample.TopologyField, Bad: "1x4", Good: "2x2"},
		{
			Name: "by affinity", Of: sample.OnTPUs(sample.Job, "tpu-v6e-slice", "", "4").With(requiredTerm, "{key: cloud.google.com/gke-tpu-topology, operator: In}"),
			Field: requiredTerm + ".values", Bad: "[2x2x1]", Good: "[2x2]", At: "$pod.affinity.nodeAffinity",
		},
	})
}

const requiredTerm = "$pod.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0]"
