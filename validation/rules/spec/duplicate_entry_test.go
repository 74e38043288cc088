package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDuplicateEntry(t *testing.T) {
	ruletest.Run(t, "duplicate-entry",
		ruletest.ForKinds(append(sample.Kubeflow(), sample.JobSet, sample.LeaderWorkerSet, sample.MPIJob, sample.MPIJobV1), ruletest.Pair{Name: "variable", Field: "$main.env", Bad: "[{name: A}, {name: A}]", Good: "[{name: A}, {name: B}]", At: "$main.env[1]"}),
		[]ruletest.Pair{
			{
				Name: "container in a template without pods", Of: sample.LeaderWorkerSet.With("spec.replicas", "0").With("$pod.containers[1].image", "a"),
				Field: "$pod.containers[1].name", Bad: "main", Good: "side",
			},
			{
				Name: "port", Of: sample.JobSet.With("$main.ports[0].containerPort", "80"),
				Field: "$main.ports[1]", Bad: "{containerPort: 80, protocol: TCP}", Good: "{containerPort: 80, protocol: UDP}",
			},
			{
				Name: "failure rule's default name", Of: sample.JobSet.With("spec.failurePolicy.rules", "[{action: FailJobSet}, {action: FailJobSet}]"),
				Field: "spec.failurePolicy.rules[1].name", Bad: "failurePolicyRule0", Good: "other",
			},
		},
	)
}

func TestRepeatedVariableInBuiltInKindPasses(t *testing.T) {
	ruletest.WantNoFinding(t, sample.Job.With("$main.env", "[{name: A}, {name: A}]"))
}
