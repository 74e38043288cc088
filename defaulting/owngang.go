package defaulting

import (
	"slices"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// fillOwnGang writes what Muster would put into a PodGroup into the fields from which the controller makes its own.
func (p *planner) fillOwnGang() {
	backend := gang.BackendNamed(p.w.OwnBackend())
	if backend == nil {
		return
	}
	own := p.w.Scheduling
	p.fillOwnQueue(backend)
	if minimum := p.intent.MinAvailable; minimum > 0 {
		p.fill(change{path: own.Path.Child("minAvailable"), value: jsondoc.Marshal(minimum)})
	}
	if class := p.defaults.Pod.PriorityClassName; class != "" && !slices.ContainsFunc(p.w.Roles, hasOwnPriority) {
		p.fill(change{path: own.PriorityClassPath(), value: jsondoc.Marshal(class), setting: "pod.priorityClassName", reshapes: true})
		p.refresh()
	}
}

func hasOwnPriority(role *workload.Role) bool {
	spec := &role.Template.Spec
	return spec.PriorityClassName != "" || spec.Priority != nil || spec.PreemptionPolicy != nil
}

// fillOwnQueue passes over a policy's queue of another provider. The controller would refuse that name.
func (p *planner) fillOwnQueue(backend gang.Backend) {
	const setting = "queue.name"
	queue := change{path: p.w.Scheduling.Path.Child("queue"), serverDefault: jsondoc.Marshal(backend.Queues().Default)}
	switch name := p.defaults.Queue.Name; {
	case p.intent.Queue != "":
		queue.value = jsondoc.Marshal(p.intent.Queue)
	case name == "":
		return
	case p.defaults.Gang.Backend == backend.Name() && gang.QueueProvider(p.defaults) == v1alpha1.QueueProviderScheduler:
		queue.value, queue.setting = jsondoc.Marshal(name), setting
	default:
		if p.w.Scheduling.Queue == backend.Queues().Default {
			p.skip(queue.path, setting, "it is no queue of "+backend.Name()+", and only those can hold this kind; name one here")
		}
		return
	}
	p.fill(queue)
}
