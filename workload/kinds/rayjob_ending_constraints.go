package kinds

import (
	"fmt"
	"slices"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// rayDeletions are in the order in which they can follow each other.
var rayDeletions = []ray.DeletionPolicyType{ray.DeleteWorkers, ray.DeleteCluster, ray.DeleteSelf}

func (j rayJob) constrainEnding(c constraints, w *workload.Workload) {
	c.nonNegative(workload.Field{Path: specPath.Child("backoffLimit"), Value: widen(j.BackoffLimit)}, "")
	c.bound(specField.Child("ttlSecondsAfterFinished"), int64(j.TTLSecondsAfterFinished), constraint.Unbounded, "")
	positive := func(name string, seconds *int32) {
		if seconds != nil {
			c.Bounds = append(c.Bounds, constraint.Bound{Path: specField.Child(name), Value: int64(*seconds), Min: 1, Max: constraint.Unbounded})
		}
	}
	if positive("preRunningDeadlineSeconds", j.PreRunningDeadlineSeconds); w.Status.Observed || len(w.Roles) == 0 {
		positive("activeDeadlineSeconds", j.ActiveDeadlineSeconds) // That of a new workload has a rule of its own.
	}
	if !j.ShutdownAfterJobFinishes {
		const remedy = "the operator refuses this unless shutdownAfterJobFinishes is true; set that, or remove this"
		if j.TTLSecondsAfterFinished > 0 {
			c.forbid(specField.Child("ttlSecondsAfterFinished"), remedy)
		}
		if j.Suspend {
			c.forbid(specField.Child("suspend"), remedy)
		}
	}
	if j.DeletionStrategy != nil {
		j.constrainDeletion(c, specField.Child("deletionStrategy"))
	}
}

func (j rayJob) constrainDeletion(c constraints, path *field.Path) {
	strategy := j.DeletionStrategy
	switch byOutcome := strategy.OnSuccess != nil || strategy.OnFailure != nil; {
	case byOutcome && strategy.DeletionRules != nil:
		c.forbid(path.Child("deletionRules"), "these take the place of onSuccess and onFailure; keep one of the two forms")
	case byOutcome:
		j.constrainOutcome(c, path.Child("onSuccess"), strategy.OnSuccess)
		j.constrainOutcome(c, path.Child("onFailure"), strategy.OnFailure)
	case len(strategy.DeletionRules) == 0:
		c.need(path.Child("deletionRules"), "add a rule, or remove deletionStrategy")
	case j.ShutdownAfterJobFinishes:
		c.forbid(path.Child("deletionRules"), "the operator refuses these beside shutdownAfterJobFinishes; keep one of the two")
	default:
		for i := range strategy.DeletionRules {
			j.constrainDeletionRule(c, path.Child("deletionRules"), i)
		}
	}
}

func (j rayJob) constrainOutcome(c constraints, path *field.Path, outcome *ray.DeletionPolicy) {
	switch {
	case outcome == nil || outcome.Policy == nil:
		c.need(path.Child("policy"), "onSuccess and onFailure each need a policy")
	case *outcome.Policy == ray.DeleteNone && j.ShutdownAfterJobFinishes:
		c.forbid(path.Child("policy"), "shutdownAfterJobFinishes deletes the cluster; remove that, or choose another policy")
	default:
		j.constrainDeletionPolicy(c, path.Child("policy"), *outcome.Policy)
	}
}

func (j rayJob) constrainDeletionPolicy(c constraints, path *field.Path, policy ray.DeletionPolicyType) {
	enumerate(c, path, &policy, ray.DeleteCluster, ray.DeleteWorkers, ray.DeleteSelf, ray.DeleteNone)
	switch {
	case j.borrows() && (policy == ray.DeleteCluster || policy == ray.DeleteWorkers):
		c.forbid(path, "the cluster in clusterSelector is not the job's to delete; use DeleteSelf or DeleteNone")
	case j.cluster.autoscales() && policy == ray.DeleteWorkers:
		c.forbid(path, "the autoscaler would bring the workers back; use DeleteCluster")
	}
}

func (j rayJob) constrainDeletionRule(c constraints, list *field.Path, i int) {
	rules := j.DeletionStrategy.DeletionRules
	rule, condition := &rules[i], list.Index(i).Child("condition")
	j.constrainDeletionPolicy(c, list.Index(i).Child("policy"), rule.Policy)
	enumerate(c, condition.Child("jobStatus"), rule.Condition.JobStatus, ray.JobStatusSucceeded, ray.JobStatusFailed)
	enumerate(c, condition.Child("jobDeploymentStatus"), rule.Condition.JobDeploymentStatus, ray.JobDeploymentStatusFailed)
	c.bound(condition.Child("ttlSeconds"), int64(rule.Condition.TTLSeconds), constraint.Unbounded, "")
	if (rule.Condition.JobStatus == nil) == (rule.Condition.JobDeploymentStatus == nil) {
		c.need(condition, "set exactly one of jobStatus and jobDeploymentStatus")
		return
	}
	const mostDistinct = 12 // Four policies on three conditions. Any more hold a repeat among the first.
	for k, other := range rules[:min(len(rules), mostDistinct+1)] {
		if !ptr.Equal(other.Condition.JobStatus, rule.Condition.JobStatus) || !ptr.Equal(other.Condition.JobDeploymentStatus, rule.Condition.JobDeploymentStatus) {
			continue
		}
		order := slices.Index(rayDeletions, other.Policy)
		if k < i && other.Policy == rule.Policy {
			c.forbid(list.Index(i), fmt.Sprintf("rule %d has this policy for this status already; remove one", k))
		} else if order >= 0 && order < slices.Index(rayDeletions, rule.Policy) && rule.Condition.TTLSeconds < other.Condition.TTLSeconds {
			c.forbid(condition.Child("ttlSeconds"), fmt.Sprintf("%s must not come before %s, at %d seconds; raise this", rule.Policy, other.Policy, other.Condition.TTLSeconds))
		}
	}
}
