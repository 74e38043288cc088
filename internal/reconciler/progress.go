package reconciler

import (
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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
	failed, _, _ := unstructured.NestedString(object.Object, "status", "failedIndexes")
	p := &progress{leaderSucceeded: hasIndexZero(completed), leaderFailed: hasIndexZero(failed)}
	switch r := job.Roles[0]; {
	case job.Status.Succeeded:
	case r.Job.Completions != nil:
		p.left = min(r.Pods, max(int64(*r.Job.Completions)-job.Status.Completions-countIndexes(failed), 0))
	case job.Status.Completions == 0:
		p.left = r.Pods
	default: // A work queue gets no new pod once one has succeeded.
		p.left, _, _ = unstructured.NestedInt64(object.Object, "status", "active")
	}
	return p
}

// hasIndexZero reads an ascending list such as "0,3-5".
func hasIndexZero(indexes string) bool {
	return strings.HasPrefix(indexes, "0")
}

func countIndexes(indexes string) (count int64) {
	for interval := range strings.SplitSeq(indexes, ",") {
		from, to, _ := strings.Cut(interval, "-")
		if first, err := strconv.ParseInt(from, 10, 32); err == nil {
			last, _ := strconv.ParseInt(to, 10, 32)
			count += max(last-first, 0) + 1
		}
	}
	return count
}
