package validation

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/policy"
)

// namedQueue is a queue that a workload waits in, and the place that says so.
type namedQueue struct {
	name string
	path *field.Path
}

// limitQueue holds a workload to allowedQueues and requireQueue.
func limitQueue(s *subject, limits policy.Limits) field.ErrorList {
	if len(limits.AllowedQueues) == 0 && !limits.RequireQueue {
		return nil
	}
	queues := namedQueues(s)
	var before []namedQueue
	if s.old != nil {
		before = namedQueues(s.old)
	}
	if limits.RequireQueue && len(queues) == 0 && (s.old == nil || len(before) > 0) {
		return field.ErrorList{field.Required(s.annotationPath(api.AnnotationQueue), fmt.Sprintf("policy %q requires a queue", limits.Policy))}
	}
	var errs field.ErrorList
	for _, queue := range queues {
		wasNamed := slices.ContainsFunc(before, func(q namedQueue) bool { return q.name == queue.name })
		if len(limits.AllowedQueues) > 0 && !slices.Contains(limits.AllowedQueues, queue.name) && !wasNamed {
			errs = append(errs, field.Invalid(queue.path, queue.name,
				fmt.Sprintf("policy %q allows only these queues: %s", limits.Policy, strings.Join(limits.AllowedQueues, ", "))))
		}
	}
	return errs
}

// namedQueues returns the queues that take effect: Kueue's, and the gang scheduler's.
func namedQueues(s *subject) (queues []namedQueue) {
	add := func(name string, path *field.Path) {
		if name == s.intent.Queue {
			path = s.annotationPath(api.AnnotationQueue) // Muster copied it from there.
		}
		if name != "" && !slices.ContainsFunc(queues, func(q namedQueue) bool { return q.name == name }) {
			queues = append(queues, namedQueue{name: name, path: path})
		}
	}
	add(s.Run.Labels[kueue.QueueLabel], s.Run.Path.Child("labels").Key(kueue.QueueLabel).Field())
	if s.Scheduling != nil && s.Scheduling.Queue != "" {
		add(s.Scheduling.Queue, s.Scheduling.Path.Child("queue").Field())
	} else if planned, _ := plannedBackend(s); planned != nil {
		add(planned.Queue, s.annotationPath(api.AnnotationQueue))
	}
	return queues
}
