package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestDuplicateEntry(t *testing.T) {
	testPairs(t, "duplicate-entry",
		forKinds(append(sample.Kubeflow(), sample.JobSet, sample.LeaderWorkerSet, sample.MPIJob, sample.MPIJobV1), pair{name: "variable", field: "$main.env", bad: "[{name: A}, {name: A}]", good: "[{name: A}, {name: B}]", at: "$main.env[1]"}),
		[]pair{
			{
				name: "container in a template without pods", of: sample.LeaderWorkerSet.With("spec.replicas", "0").With("$pod.containers[1].image", "a"),
				field: "$pod.containers[1].name", bad: "main", good: "side",
			},
			{
				name: "port", of: sample.JobSet.With("$main.ports[0].containerPort", "80"),
				field: "$main.ports[1]", bad: "{containerPort: 80, protocol: TCP}", good: "{containerPort: 80, protocol: UDP}",
			},
			{
				name: "failure rule's default name", of: sample.JobSet.With("spec.failurePolicy.rules", "[{action: FailJobSet}, {action: FailJobSet}]"),
				field: "spec.failurePolicy.rules[1].name", bad: "failurePolicyRule0", good: "other",
			},
		},
	)
}

func TestRepeatedVariableInBuiltInKindPasses(t *testing.T) {
	wantNoFinding(t, sample.Job.With("$main.env", "[{name: A}, {name: A}]"))
}
