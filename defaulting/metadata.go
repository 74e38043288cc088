package defaulting

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload/intent"
)

// markWorkload labels the workload and its runs, so that the reconciler can watch those alone.
func (p *planner) markWorkload() {
	// Our label must not cost a Job those that it would have had without one.
	inherited := maps.Clone(p.w.InheritedLabels())
	delete(inherited, api.LabelManaged)
	for _, key := range slices.Sorted(maps.Keys(inherited)) {
		p.fill(change{path: p.w.Run.Path.Child("labels").Key(key), value: jsondoc.Marshal(inherited[key])})
	}
	for _, metadata := range p.w.Metadatas() {
		p.fill(change{path: managedPath(metadata.Path), value: managedValue})
	}
	// A Job that someone makes from the template and then edits is planned afresh, from what it was given.
	for _, key := range intent.ShapingKeys() {
		if value, found := p.w.Meta.Annotations[key]; found {
			p.fill(change{path: p.w.Run.Path.Child("annotations").Key(key), value: jsondoc.Marshal(value)})
		}
	}
}

func (p *planner) addOwner(owner *metav1.OwnerReference) {
	if owner != nil && !slices.ContainsFunc(p.w.Meta.OwnerReferences, func(o metav1.OwnerReference) bool { return o.UID == owner.UID }) {
		p.fill(change{path: ownerReferencesPath, value: jsondoc.Marshal(owner), element: true})
	}
}

// fillQueue names the queue where its provider reads it. A gang scheduler's queue is in the plan too.
func (p *planner) fillQueue() {
	queue := change{value: jsondoc.Marshal(cmp.Or(p.intent.Queue, p.defaults.Queue.Name))}
	if p.w.OwnBackend() != "" {
		return
	}
	if p.intent.Queue == "" {
		if p.defaults.Queue.Name == "" {
			return
		}
		queue.setting = "queue.name"
	}
	if gang.QueueProvider(p.defaults) == v1alpha1.QueueProviderKueue {
		queue.path = p.w.Run.Path.Child("labels").Key(kueue.QueueLabel)
		if p.w.Made != nil || p.leavesQueue && p.intent.Queue == "" {
			return
		}
		// A queue that the user asks for is Kueue's to refuse.
		if obstacle := p.readyForKueue(queue.setting); obstacle != "" && queue.setting != "" && !p.underKueue() {
			p.skip(queue.path, queue.setting, obstacle)
			return
		}
		p.assign(p.w.Fields.ForQueue)
		p.fill(queue)
	} else if shared := gang.Plan(p.w, p.intent, p.defaults); p.w.Scheduling != nil && shared != nil && shared.Queue != "" {
		// The user may have named it in the scheduler's own way, which wins over the policy.
		queue.path, queue.value = p.w.Scheduling.Path.Child("queue"), jsondoc.Marshal(shared.Queue)
		p.fill(queue)
	}
}

// readyForKueue fills in what Kueue demands of a workload. It returns why Kueue would refuse it all the same, if it would.
func (p *planner) readyForKueue(setting string) (obstacle string) {
	if cleanup := p.w.Fields.Cleanup; p.w.Unqueueable == "" && cleanup != nil && cleanup.ForQueue && !p.fillCleanup(v1alpha1.CleanPodPolicyAll, setting) {
		return "Kueue needs " + cleanup.Path.String() + " to be " + cleanup.Stopping()
	}
	return p.w.Unqueueable
}

// underKueue says whether Kueue admits the workload.
func (p *planner) underKueue() bool {
	return p.document.Has(p.w.Run.Path.Child("labels").Key(kueue.QueueLabel).Steps()) || p.w.Made != nil && p.w.Run.Labels[kueue.QueueLabel] != ""
}
