package kinds

import (
	"cmp"
	"math"
	"regexp"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// mostRestartableJobs is how many Jobs of one replicated job the status can count restarts for.
const mostRestartableJobs = 1024

var failureRuleName = regexp.MustCompile(`^[A-Za-z]([\w,:]{0,126}\w)?$`)

// failurePolicy says nothing of the feature gates that some settings need, since it cannot see them.
func (c jobSetConstraints) failurePolicy() {
	policy := c.set.Spec.FailurePolicy
	if policy == nil {
		return
	}
	path := specField.Child("failurePolicy")
	enumerate(c.constraints, path.Child("restartStrategy"), unlessEmpty(policy.RestartStrategy), jobset.Recreate, jobset.BlockingRecreate, jobset.InPlaceRestart)
	var names []constraint.Text
	restartsJobs := false
	for i, rule := range policy.Rules {
		at := path.Child("rules").Index(i)
		names = append(names, constraint.Text{Path: at.Child("name"), Value: cmp.Or(rule.Name, "failurePolicyRule"+strconv.Itoa(i))})
		c.format(names[i].Path, names[i].Value, isFailureRuleName)
		enumerate(c.constraints, at.Child("action"), &rule.Action, jobset.FailJobSet, jobset.RestartJobSet,
			jobset.RestartJobSetAndIgnoreMaxRestarts, jobset.RestartJob, jobset.RestartJobAndIgnoreMaxRestarts)
		for j := range rule.OnJobFailureReasons {
			choose(c.constraints, at.Child("onJobFailureReasons").Index(j), &rule.OnJobFailureReasons[j], batchv1.JobReasonBackoffLimitExceeded,
				batchv1.JobReasonDeadlineExceeded, batchv1.JobReasonFailedIndexes, batchv1.JobReasonMaxFailedIndexesExceeded, batchv1.JobReasonPodFailurePolicy)
		}
		c.targets(at, rule.TargetReplicatedJobs)
		restartsJobs = restartsJobs || rule.Action == jobset.RestartJob || rule.Action == jobset.RestartJobAndIgnoreMaxRestarts
	}
	c.Distinct = append(c.Distinct, names)
	for _, role := range c.w.Roles {
		if restartsJobs {
			c.count(role.Group.CountPath.Field(), role.Group.Count, 0, mostRestartableJobs, "a failure rule restarts single Jobs")
		}
		if policy.RestartStrategy == jobset.InPlaceRestart {
			c.restartInPlace(role.Job)
		}
	}
}

func isFailureRuleName(name string) []string {
	if failureRuleName.MatchString(name) {
		return nil
	}
	return []string{"must be up to 128 letters, digits and '_,:', start with a letter, and not end with ',' or ':'"}
}

func (c jobSetConstraints) restartInPlace(job *workload.JobSpec) {
	path := job.Path.Field()
	if ptr.Deref(job.BackoffLimit, 0) != math.MaxInt32 {
		c.need(path.Child("backoffLimit"), "InPlaceRestart needs Jobs that never give up; set this to 2147483647")
	}
	if ptr.Deref(job.PodReplacementPolicy, "") != batchv1.Failed {
		c.need(path.Child("podReplacementPolicy"), "InPlaceRestart needs the old pod gone first; set this to Failed")
	}
	if job.Completions == nil || !ptr.Equal(job.Completions, job.Parallelism) {
		c.need(path.Child("completions"), "InPlaceRestart needs all pods at once; set completions and parallelism to one number")
	}
}
