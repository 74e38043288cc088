package predict

import (
	"cmp"
	"slices"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// Queue is a queue that a workload names, and the place where the user did.
type Queue struct {
	// Name is empty for the gang scheduler's default queue, and where there is no queue.
	Name string
	Path *workload.Path
}

// LocalQueue returns the workload's queue in Kueue.
func (w *Workload) LocalQueue() Queue {
	return w.queue(w.Run.Labels[kueue.QueueLabel], w.Run.Path.Child("labels").Key(kueue.QueueLabel))
}

// SchedulerQueue returns the queue of its gangs. The kind's own field wins over the plan.
func (w *Workload) SchedulerQueue() Queue {
	if own := w.Scheduling; own != nil && own.Queue != "" {
		return w.queue(own.Queue, own.Path.Child("queue"))
	}
	return Queue{Name: cmp.Or(w.PlannedGang(w.Roles...), &plan.Gang{}).Queue, Path: w.AnnotationPath(api.AnnotationQueue)}
}

// Queues returns the distinct queues that are named, and take effect.
func (w *Workload) Queues() []Queue {
	queues := slices.DeleteFunc([]Queue{w.LocalQueue(), w.SchedulerQueue()}, func(q Queue) bool { return q.Name == "" })
	return slices.CompactFunc(queues, func(a, b Queue) bool { return a.Name == b.Name })
}

func (w *Workload) queue(name string, path *workload.Path) Queue {
	if name == w.Intent.Queue {
		path = w.AnnotationPath(api.AnnotationQueue) // Muster copied it from there.
	}
	return Queue{Name: name, Path: path}
}
