package admission

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
)

// isRun says whether a Job is the very run that its CronJob's schedule would start. Such a Job was admitted
// as part of the CronJob, whoever creates it. A claim to be one counts for nothing: the content must match.
func (a Admitter) isRun(w *workload.Workload) bool {
	claimed, found := a.Kinds.RunOf(w.Kind, w.Meta)
	return found && slices.ContainsFunc(a.Parents, func(parent *workload.Workload) bool {
		return parent.Kind == claimed.Kind && parent.Meta.UID == claimed.Reference.UID && sameRun(runOf(parent), runOf(w))
	})
}

// runOf leaves out what a queue's webhook sets on every run.
func runOf(w *workload.Workload) *batchv1.Job {
	job := apiserver.ComparableJob(&batchv1.Job{ObjectMeta: *w.Run.ObjectMeta, Spec: *w.Roles[0].Job.JobSpec})
	job.Spec.Suspend, job.Spec.ManagedBy = nil, nil
	return job
}

// sameRun lets a Job have more labels and annotations than the template, but none that Muster reads.
func sameRun(scheduled, job *batchv1.Job) bool {
	for key, value := range scheduled.Labels {
		if job.Labels[key] != value {
			return false
		}
	}
	return slices.Contains([]string{scheduled.Labels[kueue.QueueLabel], kueue.DefaultQueue}, job.Labels[kueue.QueueLabel]) &&
		sameOwnEntries(scheduled.Labels, job.Labels) &&
		sameOwnEntries(scheduled.Annotations, job.Annotations) &&
		equality.Semantic.DeepEqual(scheduled.Spec, job.Spec)
}

func sameOwnEntries(a, b map[string]string) bool {
	keys := api.KeysIn(a)
	return slices.Equal(keys, api.KeysIn(b)) && !slices.ContainsFunc(keys, func(key string) bool { return a[key] != b[key] })
}
