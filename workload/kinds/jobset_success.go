package kinds

import (
	"slices"

	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
)

// succeedsWithout says whether a JobSet can complete while one of its replicated jobs still runs.
func succeedsWithout(set *jobset.JobSet, name string) bool {
	policy := set.Spec.SuccessPolicy
	if policy == nil {
		return false
	}
	targets := len(policy.TargetReplicatedJobs)
	if targets == 0 {
		targets = len(set.Spec.ReplicatedJobs)
	} else if !slices.Contains(policy.TargetReplicatedJobs, name) {
		return true
	}
	return policy.Operator == jobset.OperatorAny && targets > 1
}
