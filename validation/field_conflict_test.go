package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestFieldConflict(t *testing.T) {
	testPairs(t, "field-conflict", []pair{
		{name: "first job waits", of: twoStages, field: "$role.dependsOn", bad: "[{name: then, status: Ready}]", good: ""},
		{
			name: "two kinds of order", of: twoStages.With("spec.replicatedJobs[1].dependsOn", "[{name: work, status: Ready}]"),
			field: "spec.startupPolicy.startupPolicyOrder", bad: "InOrder", good: "AnyOrder", at: "spec.replicatedJobs[1].dependsOn",
		},
		{
			name: "exclusive without indexes", of: sample.JobSet.With("metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]", "rack"),
			field: "$job.completionMode", bad: "NonIndexed", good: "Indexed",
		},
		{
			name: "coordinator without completions", of: sample.JobSet.With("spec.coordinator.replicatedJob", "work"),
			field: "$job.completions", bad: "", good: "1",
		},
		{
			name: "claim that nothing mounts", of: withClaim,
			field: "$main.volumeMounts", bad: "", good: "[{name: data, mountPath: /data}]", at: "spec.volumeClaimPolicies[0].templates[0]",
		},
		{name: "volume of a claim's name", of: withClaim, field: "$pod.volumes[0].name", bad: "data", good: "other"},
		{
			name: "restart in place", of: sample.JobSet.With("spec.failurePolicy.restartStrategy", "InPlaceRestart").With("$job.parallelism", "1").With("$job.completions", "1").With("$job.podReplacementPolicy", "Failed"),
			field: "$job.backoffLimit", bad: "0", good: "2147483647",
		},
		{
			name: "rollout that cannot move", of: sample.LeaderWorkerSet,
			field: "spec.rolloutStrategy.rollingUpdateConfiguration.maxUnavailable", bad: "50%", good: "",
		},
		{
			name: "exclusive subgroups without any", of: sample.LeaderWorkerSet,
			field: "metadata.annotations[leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology]", bad: "rack", good: "",
		},
		{
			name: "leader with TPUs in no subgroup", of: sample.LeaderWorkerSet.With("$main.resources.limits[google.com/tpu]", "4").With("$role.subGroupPolicy.subGroupSize", "1"),
			field: "$role.subGroupPolicy.subGroupPolicyType", bad: "LeaderExcluded", good: "LeaderWorker",
		},
		{
			name: "processes given twice", of: elasticJob.With("spec.nprocPerNode", "auto"),
			field: "spec.elasticPolicy.nProcPerNode", bad: "2", good: "",
		},
		{name: "no image in a role without pods", of: sample.MPIJobV1.With("$role.replicas", "0"), field: "$main.image", bad: "", good: "a"},
	})
}
