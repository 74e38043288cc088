package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestFieldValue(t *testing.T) {
	testPairs(t, "field-value", []pair{
		{name: "bare fraction", of: sample.MPIJob, field: "$main.resources.limits[cpu]", bad: "0.5", good: `"0.5"`},
		{
			name: "bare fraction that no queue rewrites", of: sample.TFJob.With("$main.resources.requests[cpu]", "0.5"),
			field: "metadata.labels[kueue.x-k8s.io/queue-name]", bad: "", good: "team", at: "$main.resources.requests[cpu]",
		},
		{name: "group name", of: sample.JobSet, field: "$role.groupName", bad: "1a", good: "a1"},
		{name: "role name", of: sample.JobSet, field: "$role.name", bad: "Work", good: "work"},
		{name: "backoff", of: sample.TFJob, field: "spec.runPolicy.backoffLimit", bad: "-1", good: "0"},
		{name: "subdomain", of: sample.JobSet, field: "spec.network.subdomain", bad: "a.b", good: "a-b"},
		{name: "manager", of: sample.JobSet, field: "spec.managedBy", bad: "kueue", good: "example.com/kueue"},
		{name: "operator", of: sample.JobSet, field: "spec.successPolicy.operator", bad: "all", good: "All"},
		{
			name: "failure reason", of: sample.JobSet.With("spec.failurePolicy.rules[0].action", "FailJobSet"),
			field: "spec.failurePolicy.rules[0].onJobFailureReasons[0]", bad: "OOM", good: "DeadlineExceeded",
		},
		{
			name: "rule name", of: sample.JobSet.With("spec.failurePolicy.rules[0].action", "FailJobSet"),
			field: "spec.failurePolicy.rules[0].name", bad: "a-b", good: "a_b",
		},
		{
			name: "coordinator's index", of: sample.JobSet.With("$job.completions", "2").With("spec.coordinator.replicatedJob", "work"),
			field: "spec.coordinator.podIndex", bad: "2", good: "1",
		},
		{
			name: "topology key", of: sample.JobSet,
			field: "metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]", bad: "a b", good: "rack",
		},
		{
			name: "topology key", of: sample.LeaderWorkerSet,
			field: "metadata.annotations[leaderworkerset.sigs.k8s.io/exclusive-topology]", bad: `""`, good: "rack",
		},
		{name: "startup policy", of: sample.LeaderWorkerSet, field: "spec.startupPolicy", bad: "Ready", good: "LeaderReady"},
		{
			name: "percentage", of: sample.LeaderWorkerSet,
			field: "spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge", bad: "101%", good: "100%",
		},
		{name: "implementation", of: sample.MPIJob, field: "spec.mpiImplementation", bad: "openmpi", good: "OpenMPI"},
		{name: "clean-up", of: sample.MPIJob, field: "spec.runPolicy.cleanPodPolicy", bad: "all", good: "All"},
		{name: "slots", of: sample.MPIJob, field: "spec.slotsPerWorker", bad: "-1", good: "1"},
		{
			name: "manager", of: sample.PyTorchJob,
			field: "spec.runPolicy.managedBy", bad: "example.com/a", good: "kueue.x-k8s.io/multikueue",
		},
	})
}
