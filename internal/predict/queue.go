package predict

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// Queue is a queue of Kueue or of a gang scheduler, and the place that leads to it.
type Queue struct {
	// Name is empty where there is no queue, or it is not known.
	Name     string
	Path     *workload.Path
	Standing Standing
	// PodGroup is set where the queue is that of a PodGroup which the user names. Err says why it is Unknown.
	PodGroup string
	Err      error
}

// Standing says how pods come to wait in a queue.
type Standing uint8

const (
	// Named means that the queue is named where its provider reads it.
	Named Standing = iota
	// Default means that the scheduler's default queue takes the pods, and no other queue does.
	Default
	// Possible means that the name takes effect only under a setting that Muster cannot see, such as an operator's own gangs.
	Possible
	// Misplaced means Kueue's label on a template. If Kueue heeds it, it admits each pod or Job on its own.
	Misplaced
	// Unknown means that the queue is in a PodGroup that cannot be read.
	Unknown
)

// LocalQueue returns the workload's queue in Kueue.
func (w *Workload) LocalQueue() Queue {
	return w.queue(gang.InLabel(w.Run, kueue.QueueLabel), Named)
}

// SchedulerQueue returns the queue of Muster's PodGroups, which has no name if it is the default. The kind's
// own field wins over the plan.
func (w *Workload) SchedulerQueue() Queue {
	backend, planned := w.Backend()
	naming := gang.Naming{Name: cmp.Or(planned, &plan.Gang{}).Queue}
	if naming.Name != "" && backend != nil && backend.Queues() != nil {
		if written := backend.Queues().NamedBy(w.Workload); written.Name == naming.Name {
			naming = written
		}
	}
	return w.queue(cmp.Or(w.ownQueue(), naming), Named)
}

// Queues returns the queues in which a role's pods may wait. It may ask the cluster.
func (w *Workload) Queues(role *workload.Role) []Queue {
	if backend := gang.BackendNamed(w.OwnBackend()); backend != nil { // Kueue cannot hold such a workload.
		queue := w.queue(w.ownQueue(), Named)
		if queue.Name == backend.Queues().Default {
			queue.Standing = Default
		}
		return []Queue{queue}
	}
	local := w.LocalQueue()
	queues := []Queue{local}
	templates := []workload.Metadata{role.Metadata(), w.MadeMetadata()}
	if role.Job != nil {
		templates = append(templates, role.Job.Metadata)
	}
	for _, template := range templates {
		if naming := gang.InLabel(template, kueue.QueueLabel); naming.Name != local.Name {
			queues = append(queues, Queue{Name: naming.Name, Path: naming.Path, Standing: Misplaced})
		}
	}
	return slices.DeleteFunc(append(queues, w.schedulerQueues(role)...), func(q Queue) bool {
		// Behind Kueue, a scheduler's default queue is only the way to the nodes.
		return q.Name == "" && q.Standing != Unknown || q.Standing == Default && local.Name != ""
	})
}

func (w *Workload) schedulerQueues(role *workload.Role) []Queue {
	spec := &role.Template.Spec
	if spec.NodeName != "" {
		return nil
	}
	if planned := w.PlannedGang(role); planned != nil {
		if backend := gang.BackendNamed(planned.Backend); backend != nil && backend.Queues() != nil {
			return []Queue{orDefault(w.SchedulerQueue(), backend)}
		}
		return nil
	}
	if backend := w.backendCalled(spec.SchedulerName); backend != nil {
		return w.queuesIn(backend, role)
	}
	// An operator with gangs of its own names their scheduler itself.
	queues := []Queue{w.queue(w.ownQueue(), Possible)}
	renamed := cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName) != corev1.DefaultSchedulerName
	for _, backend := range gang.Backends() {
		if renamed { // Any of them may run under that name.
			queues = append(queues, possible(w.queuesIn(backend, role))...)
		} else if spec.SchedulerName == "" && w.Scheduling != nil {
			queues = append(queues, w.operatorsQueue(backend))
		}
	}
	return queues
}

// queuesIn returns the queues of pods that go to a scheduler without a PodGroup of Muster's.
func (w *Workload) queuesIn(backend gang.Backend, role *workload.Role) []Queue {
	queues, template := backend.Queues(), role.Metadata()
	if queues == nil {
		return nil
	}
	operators := w.operatorsQueue(backend)
	if group := backend.GangOf(template.ObjectMeta, &role.Template.Spec); group != "" && queues.KeepsGroup(w.Run.ObjectMeta, template.ObjectMeta) {
		return []Queue{w.queueOfPodGroup(backend, group, template.Path.Child("annotations").Key(queues.GroupAnnotation)), operators}
	}
	own := w.queue(queues.OfPod(w.Run, template), Named)
	// Where Muster makes no gangs, a job that names both the scheduler and a queue counts on its operator to.
	if own.Name == "" && operators.Name != "" && gang.BackendNamed(w.gangDefaults().Backend) == nil {
		operators.Standing = Named
		return []Queue{operators}
	}
	return []Queue{orDefault(own, backend), operators}
}

// operatorsQueue returns the queue of the PodGroup that the kind's operator would make.
func (w *Workload) operatorsQueue(backend gang.Backend) Queue {
	queues := backend.Queues()
	if queues == nil || !queues.OperatorsGroup || !w.OperatorGangs {
		return Queue{}
	}
	return w.queue(cmp.Or(w.ownQueue(), queues.Named(w.Run)), Possible)
}

func (w *Workload) queueOfPodGroup(backend gang.Backend, name string, path *workload.Path) Queue {
	if name == w.OwnPodGroup {
		return orDefault(w.queue(backend.Queues().Named(w.MadeMetadata()), Named), backend)
	}
	var spec gang.Spec
	object, err := w.lookup.Get(facts.PodGroups(backend.PodGroupResource()), name)
	if err == nil {
		spec, err = backend.ReadPodGroup(object)
	}
	queue := Queue{Name: spec.Queue, Path: path, PodGroup: name}
	if err != nil {
		queue.Name, queue.Standing, queue.Err = "", Unknown, err
	}
	return orDefault(queue, backend)
}

// backendCalled returns the back end that runs under a scheduler name, or nil.
func (w *Workload) backendCalled(scheduler string) gang.Backend {
	if backend := gang.BackendRunAs(scheduler); backend != nil {
		return backend
	}
	if defaults := w.gangDefaults(); scheduler != "" && scheduler == defaults.SchedulerName {
		return gang.BackendNamed(defaults.Backend)
	}
	return nil
}

func (w *Workload) gangDefaults() v1alpha1.GangDefaults {
	return cmp.Or(w.Record(), &plan.Record{}).Defaults.Gang
}

// ownQueue returns what the kind's own field names.
func (w *Workload) ownQueue() gang.Naming {
	if own := w.Scheduling; own != nil && own.Queue != "" {
		return gang.Naming{Name: own.Queue, Path: own.Path.Child("queue")}
	}
	return gang.Naming{}
}

func (w *Workload) queue(naming gang.Naming, standing Standing) Queue {
	if naming.Path == nil || naming.Name == w.Intent.Queue {
		naming.Path = w.AnnotationPath(api.AnnotationQueue) // Muster copied it from there, or would.
	}
	return Queue{Name: naming.Name, Path: naming.Path, Standing: standing}
}

func orDefault(queue Queue, backend gang.Backend) Queue {
	if queue.Name == "" && queue.Standing != Unknown {
		queue.Name, queue.Standing = backend.Queues().Default, Default
	}
	return queue
}

// possible returns what is left of some queues where their scheduler may not be the pods'.
func possible(queues []Queue) []Queue {
	for i := range queues {
		if queues[i].Standing == Named {
			queues[i].Standing = Possible
		}
	}
	return slices.DeleteFunc(queues, func(q Queue) bool { return q.Standing == Default })
}
