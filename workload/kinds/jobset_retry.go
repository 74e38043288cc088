package kinds

import (
	"encoding/json"
	"regexp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// deadlineMessage is what the Job controller says of a Job that has run out of time.
const deadlineMessage = "Job was active longer than specified deadline"

var failureRulesPath = specPath.Child("failurePolicy", "rules")

// jobSetRetry relies on each role having one deadline.
func jobSetRetry(w *workload.Workload, policy *jobset.FailurePolicy) *workload.Retry {
	retry := &workload.Retry{Path: failureRulesPath, Ending: failAtDeadline}
	if policy == nil {
		return retry
	}
	for i, role := range w.Roles {
		if times := restartsAtDeadline(policy, role.Name); times > 0 && !role.Idle() {
			retry.Renewals = append(retry.Renewals, workload.Renewal{Role: role.Name, Deadline: w.Fields.Deadline[i], Times: times})
		}
	}
	return retry
}

// failAtDeadline names its rule, since JobSet's webhook would otherwise, and the list would no longer be the one added.
func failAtDeadline(roles []string) json.RawMessage {
	return jsondoc.Marshal([]jobset.FailurePolicyRule{{
		Name: "deadline", Action: jobset.FailJobSet, OnJobFailureReasons: []string{batchv1.JobReasonDeadlineExceeded}, TargetReplicatedJobs: roles,
	}})
}

// restartsAtDeadline follows the first rule that applies. Without one, the JobSet restarts.
func restartsAtDeadline(policy *jobset.FailurePolicy, role string) int64 {
	if i := slices.IndexFunc(policy.Rules, func(rule jobset.FailurePolicyRule) bool { return appliesAtDeadline(rule, role) }); i >= 0 {
		switch policy.Rules[i].Action {
		case jobset.FailJobSet:
			return 0
		case jobset.RestartJobSetAndIgnoreMaxRestarts, jobset.RestartJobAndIgnoreMaxRestarts:
			return workload.Endless
		}
	}
	return int64(policy.MaxRestarts)
}

func appliesAtDeadline(rule jobset.FailurePolicyRule, role string) bool {
	matches := func(pattern string) bool {
		matched, _ := regexp.MatchString(pattern, deadlineMessage) // The controller passes over a bad pattern too.
		return matched
	}
	return (len(rule.OnJobFailureReasons) == 0 || slices.Contains(rule.OnJobFailureReasons, batchv1.JobReasonDeadlineExceeded)) &&
		(len(rule.TargetReplicatedJobs) == 0 || slices.Contains(rule.TargetReplicatedJobs, role)) &&
		(len(rule.OnJobFailureMessagePatterns) == 0 || slices.ContainsFunc(rule.OnJobFailureMessagePatterns, matches))
}
