package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestFieldValue(t *testing.T) {
	ruletest.Run(t, "field-value", []ruletest.Pair{
		{Name: "bare fraction", Of: sample.MPIJob, Field: "$main.resources.limits[cpu]", Bad: "0.5", Good: `"0.5"`},
		{
			Name: "bare fraction that no queue rewrites", Of: sample.TFJob.With("$main.resources.requests[cpu]", "0.5"),
			Field: "metadata.labels[kueue.x-k8s.io/queue-name]", Bad: "", Good: "team", At: "$main.resources.requests[cpu]",
		},
		{Name: "group name", Of: sample.JobSet, Field: "$role.groupName", Bad: "1a", Good: "a1"},
		{Name: "role name", Of: sample.JobSet, Field: "$role.name", Bad: "Work", Good: "work"},
		{Name: "backoff", Of: sample.TFJob, Field: "spec.runPolicy.backoffLimit", Bad: "-1", Good: "0"},
		{Name: "subdomain", Of: sample.JobSet, Field: "spec.network.subdomain", Bad: "a.b", Good: "a-b"},
		{Name: "manager", Of: sample.JobSet, Field: "spec.managedBy", Bad: "kueue", Good: "example.com/kueue"},
		{Name: "operator", Of: sample.JobSet, Field: "spec.successPolicy.operator", Bad: "all", Good: "All"},
		{
			Name: "failure reason", Of: sample.JobSet.With("spec.failurePolicy.rules[0].action", "FailJobSet"),
			Field: "spec.failurePolicy.rules[0].onJobFailureReasons[0]", Bad: "OOM", Good: "DeadlineExceeded",
		},
		{
			Name: "rule name", Of: sample.JobSet.With("spec.failurePolicy.rules[0].action", "FailJobSet"),
			Field: "spec.failurePolicy.rules[0].name", Bad: "a-b", Good: "a_b",
		},
		{
			Name: "coordinator's index", Of: sample.JobSet.With("$job.completions", "2").With("spec.coordinator.replicatedJob", "work"),
			Field: "spec.coordinator.podIndex", Bad: "2", Good: "1",
		},
		{
			Name: "topology key", Of: sample.JobSet,
			Field: "metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]", Bad: "a b", Good: "rack",
		},
		{
			Name: "topology key", Of: sample.LeaderWorkerSet,
			Field: "metadata.annotations[leaderworkerset.sigs.k8s.io/exclusive-topology]", Bad: `""`, Good: "rack",
		},
		{Name: "startup policy", Of: sample.LeaderWorkerSet, Field: "spec.startupPolicy", Bad: "Ready", Good: "LeaderReady"},
		{
			Name: "percentage", Of: sample.LeaderWorkerSet,
			Field: "spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge", Bad: "101%", Good: "100%",
		},
		{Name: "implementation", Of: sample.MPIJob, Field: "spec.mpiImplementation", Bad: "openmpi", Good: "OpenMPI"},
		{Name: "clean-up", Of: sample.MPIJob, Field: "spec.runPolicy.cleanPodPolicy", Bad: "all", Good: "All"},
		{Name: "slots", Of: sample.MPIJob, Field: "spec.slotsPerWorker", Bad: "-1", Good: "1"},
		{
			Name: "manager", Of: sample.PyTorchJob,
			Field: "spec.runPolicy.managedBy", Bad: "example.com/a", Good: "kueue.x-k8s.io/multikueue",
		},
	})
}
