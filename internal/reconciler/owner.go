package reconciler

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// owner is what the reconciler keeps of a live workload, or of a Job that one has made. The key of such
// a Job is that of its maker.
type owner struct {
	entry
	// active says that the workload is not finished, suspended or being deleted.
	active bool
	// edited says that the spec has changed, so that pods may be left from an earlier plan.
	edited     bool
	roles      []*role
	scheduling workload.Scheduling
	// progress is set for a Job.
	progress *progress
}

// role is what the live workload says about the pods of one template.
type role struct {
	plan *plan.Plan
	// first is the role's first pod in its first group.
	first workload.Member
	// controller is the direct owner of that pod.
	controller metav1.OwnerReference
	// named says that each pod has a fixed name, which no second pod can have at the same time.
	named bool
	// inJob says that the template is part of a Job spec.
	inJob bool
	// groups is how many groups have the role. Each has so many pods at once, and needs so many to succeed.
	groups, pods, completions int64
	// late and leaderFirst say what the controller does now, whatever the plan says.
	late, leaderFirst bool
	// shards says that the pods need not wait for each other, though an earlier release has planned a gang of them.
	shards bool
	// minimum is how many pods are enough for the role's gang. Zero means all.
	minimum int64

	// ceiling, if set, is what a pod of an older revision requests.
	requests, ceiling           corev1.ResourceList
	priorityClass, runtimeClass string
	extras                      gang.Extras
}

// decodeOwner gives an object that it cannot read no roles, so that it calls for nothing.
func decodeOwner(kind *workload.Kind, object *unstructured.Unstructured) *owner {
	var w *workload.Workload
	data, err := object.MarshalJSON()
	if err == nil {
		w, err = kind.Decode(data)
	}
	if err != nil {
		o := &owner{entry: newEntry(object)}
		o.key = key{kind, o.Namespace, o.Name}
		return o
	}
	o := newOwner(w)
	if kind.GroupVersionKind == jobKind.GroupVersionKind && len(o.roles) > 0 {
		o.progress = newProgress(w, object)
		o.key = keyOf(o.roles[0].plan.WorkloadKind(), o.Namespace, o.roles[0].first)
	}
	return o
}

func newOwner(w *workload.Workload) *owner {
	o := &owner{entry: newEntry(w.Meta), edited: w.Meta.Generation > 1}
	o.key = key{w.Kind, o.Namespace, w.Name()}
	o.active = !w.Status.Finished() && !w.Status.Suspended && !o.terminating()
	if w.Scheduling != nil {
		o.scheduling = *w.Scheduling
	}
	in, _ := intent.Parse(w) // Admission has reported what is wrong.
	for _, group := range w.Groups {
		for _, source := range group.Roles {
			if r := newRole(w, source, in); r != nil {
				o.roles = append(o.roles, r)
			}
		}
	}
	return o
}

// newRole returns nil for a template that has no plan.
func newRole(w *workload.Workload, source *workload.Role, in intent.Intent) *role {
	p, err := readPlan(source.Template.Annotations)
	if err != nil {
		return nil
	}
	first := w.Pod(source.First())
	member, found := p.WorkloadKind().Locate(first)
	if !found {
		return nil
	}
	r := &role{
		plan: p, first: member, controller: newEntry(first).controller, named: first.Name != "", inJob: source.Job != nil,
		groups: source.Group.Count, pods: source.Pods, completions: source.Pods,
		late: source.Late, leaderFirst: source.Group.LeaderFirst,
	}
	if source.Job != nil && source.Job.Completions != nil {
		r.completions = int64(*source.Job.Completions)
	}
	if w.Status.Finished() {
		return r
	}
	if p.Gang != nil {
		r.minimum = gang.Minimum(w, p.Gang.MinAvailable)
		r.shards = r.minimum != 1 && gang.Shards(w, source.Group, in)
		written := &metav1.ObjectMeta{
			Labels:      labels.Merge(source.Template.Labels, w.Meta.Labels),
			Annotations: labels.Merge(source.Template.Annotations, w.Meta.Annotations),
		}
		r.extras = gang.BackendNamed(p.Gang.Backend).Extras(written, r.inJob) // A Job's controller backs off.
	}
	_, _ = defaulting.Pod(first) // It fails only on what was checked above. A policy's init containers are charged too.
	r.requests, r.priorityClass = podspec.Requests(&first.Spec), first.Spec.PriorityClassName
	if first.Spec.Overhead == nil {
		r.runtimeClass = ptr.Deref(first.Spec.RuntimeClassName, "")
	}
	return r
}

// roleOf returns the role that makes the pod at a member's place, or nil.
func (o *owner) roleOf(m workload.Member) *role {
	i := slices.IndexFunc(o.roles, func(r *role) bool { return r.plan.Role == m.Role })
	switch {
	case i >= 0:
		return o.roles[i]
	case len(o.roles) == 1 && o.key.kind.DescribesPods:
		return o.roles[0] // A leader may share the workers' template.
	}
	return nil
}

// reference returns the owner reference of all that is made for the workload. It does not block the
// workload's deletion, which would take the right to update its finalizers.
func (o *owner) reference() metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: o.key.kind.GroupVersion().String(), Kind: o.key.kind.Kind, Name: o.key.name, UID: o.UID, Controller: new(true),
	}
}

// is says whether a reference is to this very workload.
func (o *owner) is(ref metav1.OwnerReference) bool {
	return ref.UID == o.UID && refersTo(ref, o.key.kind.GroupKind())
}

// leads returns how many of the role's pods in each group have rank 0.
func (r *role) leads() int64 {
	if r.plan.Rank(r.first) != 0 {
		return 0
	}
	return min(r.pods, 1)
}

// follower returns a pod of the role that does not have rank 0.
func (r *role) follower() workload.Member {
	m := r.first
	m.Index += r.leads()
	return m
}
