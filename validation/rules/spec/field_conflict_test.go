package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestFieldConflict(t *testing.T) {
	ruletest.Run(t, "field-conflict", []ruletest.Pair{
		{
			Name: "a key that the schema requires, in a role without pods", Field: "$main.volumeMounts[0].mountPath", Bad: "", Good: "/a",
			Of: sample.TwoStages.With("$role.replicas", "0").With("$pod.volumes", "[{name: a}]").With("$main.volumeMounts", "[{name: a, mountPath: /a}]"),
		},
		{Name: "first job waits", Of: sample.TwoStages, Field: "$role.dependsOn", Bad: "[{name: then, status: Ready}]", Good: ""},
		{
			Name: "two kinds of order", Of: sample.TwoStages.With("spec.replicatedJobs[1].dependsOn", "[{name: work, status: Ready}]"),
			Field: "spec.startupPolicy.startupPolicyOrder", Bad: "InOrder", Good: "AnyOrder", At: "spec.replicatedJobs[1].dependsOn",
		},
		{
			Name: "exclusive without indexes", Of: sample.JobSet.With("metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]", "rack"),
			Field: "$job.completionMode", Bad: "NonIndexed", Good: "Indexed",
		},
		{
			Name: "coordinator without completions", Of: sample.JobSet.With("spec.coordinator.replicatedJob", "work"),
			Field: "$job.completions", Bad: "", Good: "1",
		},
		{
			Name: "claim that nothing mounts", Of: sample.WithClaim,
			Field: "$main.volumeMounts", Bad: "", Good: "[{name: data, mountPath: /data}]", At: "spec.volumeClaimPolicies[0].templates[0]",
		},
		{Name: "volume of a claim's name", Of: sample.WithClaim, Field: "$pod.volumes[0].name", Bad: "data", Good: "other"},
		{
			Name: "restart in place", Of: sample.JobSet.With("spec.failurePolicy.restartStrategy", "InPlaceRestart").With("$job.parallelism", "1").With("$job.completions", "1").With("$job.podReplacementPolicy", "Failed"),
			Field: "$job.backoffLimit", Bad: "0", Good: "2147483647",
		},
		{
			Name: "rollout that cannot move", Of: sample.LeaderWorkerSet,
			Field: "spec.rolloutStrategy.rollingUpdateConfiguration.maxUnavailable", Bad: "50%", Good: "",
		},
		{
			Name: "exclusive subgroups without any", Of: sample.LeaderWorkerSet,
			Field: "metadata.annotations[leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology]", Bad: "rack", Good: "",
		},
		{
			Name: "leader with TPUs in no subgroup", Of: sample.LeaderWorkerSet.With("$main.resources.limits[google.com/tpu]", "4").With("$role.subGroupPolicy.subGroupSize", "1"),
			Field: "$role.subGroupPolicy.subGroupPolicyType", Bad: "LeaderExcluded", Good: "LeaderWorker",
		},
		{
			Name: "processes given twice", Of: sample.ElasticJob.With("spec.nprocPerNode", "auto"),
			Field: "spec.elasticPolicy.nProcPerNode", Bad: "2", Good: "",
		},
		{Name: "no image in a role without pods", Of: sample.MPIJobV1.With("$role.replicas", "0"), Field: "$main.image", Bad: "", Good: "a"},
	})
}
