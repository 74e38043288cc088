package validation

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
)

// checkQueueState finds queues that would never let the workload through.
func checkQueueState(s *subject) field.ErrorList {
	return append(onThisCluster(checkSchedulerQueue)(s), checkLocalQueue(s)...)
}

func checkSchedulerQueue(s *subject) field.ErrorList {
	planned, backend := plannedBackend(s)
	if backend == nil || backend.Queues() == nil {
		return nil
	}
	queues, known := s.cluster.SchedulerQueues(backend.Name())
	if !known {
		return nil
	}
	name := cmp.Or(planned.Queue, backend.Queues().Default)
	_, path, _ := s.Annotation(api.AnnotationQueue)
	if own := s.Scheduling; own != nil && own.Queue != "" && own.Queue != s.intent.Queue {
		name, path = own.Queue, own.Path.Child("queue")
	}
	return unusableQueue(backend.Name()+" queue", name, path, queues)
}

func checkLocalQueue(s *subject) field.ErrorList {
	name := s.Run.Labels[kueue.QueueLabel]
	if name == "" {
		return nil
	}
	path := s.Run.Path.Child("labels").Key(kueue.QueueLabel)
	if name == s.intent.Queue {
		_, path, _ = s.Annotation(api.AnnotationQueue)
	}
	if queues, known := s.cluster.LocalQueues(s.Meta.Namespace); known {
		return unusableQueue("LocalQueue", name, path, queues)
	}
	if slices.ContainsFunc(kueue.LocalQueueResources(), func(r schema.GroupVersionResource) bool { return !s.cluster.Lacks(r) }) {
		return nil
	}
	return field.ErrorList{clusterFault(path, fmt.Sprintf("Kueue is not installed, so the queue %q has no effect", name))}
}

func unusableQueue(kind, name string, path *workload.Path, queues []facts.Queue) field.ErrorList {
	existing := make([]string, len(queues))
	for i, queue := range queues {
		existing[i] = queue.Name
	}
	i := slices.Index(existing, name)
	switch {
	case i < 0:
		return field.ErrorList{clusterFault(path, describeMissing(kind, name, existing))}
	case !queues[i].Closed:
		return nil
	}
	state := "closed"
	if reason := queues[i].Reason; reason != "" {
		state += " (" + reason + ")"
	}
	return field.ErrorList{clusterFault(path, fmt.Sprintf("the %s %q is %s, so nothing starts", kind, name, state))}
}
