package reconciler

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// jobKind is a workload of its own, and also what several other kinds make their pods through.
var jobKind = workload.KindFor(batchv1.SchemeGroupVersion.WithKind("Job"))

// progress is how far a Job has come. Its pods cannot tell, since finished ones may be deleted.
type progress struct {
	// left is how many pods the Job will yet run at once.
	left                          int64
	leaderSucceeded, leaderFailed bool
}

func newProgress(job *workload.Workload, object *unstructured.Unstructured) *progress {
	completed, _, _ := unstructured.NestedString(object.Object, "status", "completedIndexes")
	failed := job.Status.FailedIndexes
	p := &progress{leaderSucceeded: names.HasIndexZero(completed), leaderFailed: names.HasIndexZero(failed)}
	switch r := job.Roles[0]; {
	case job.Status.Succeeded:
	case r.Job.Completions != nil:
		p.left = min(r.Pods, max(int64(*r.Job.Completions)-job.Status.Completions-names.CountIndexes(failed), 0))
	case job.Status.Completions == 0:
		p.left = r.Pods
	default: // A work queue gets no new pod once one has succeeded.
		p.left, _, _ = unstructured.NestedInt64(object.Object, "status", "active")
	}
	return p
}
