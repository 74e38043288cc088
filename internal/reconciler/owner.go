package reconciler

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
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
	queue      string
	// progress is set where the kind counts the pods that have ended.
	progress *workload.Progress
	// outline is nil for a child that a workload has made, unless it is a run.
	outline *outline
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
	// spare is how many of all those an autoscaler may take away.
	spare int64
	// leaderFirst says what the controller does now, whatever the plan says. sizeOnPods is as in workload.Group.
	leaderFirst, sizeOnPods bool
	// sparse is as in workload.Group.
	sparse bool
	// waits says that the controller creates the pods only after others, and anonymous is as in a pod.
	waits, anonymous bool
	// counted and enough are as in the role's predict.Gang.
	counted bool
	enough  int64
	// charged is the part of the final pod from which its requests and priority follow, once the cluster's classes are known.
	charged *corev1.Pod
	// ceiling, if set, is what a pod of an older revision requests.
	ceiling corev1.ResourceList
	extras  gang.Extras
	// constraint keeps a new PodGroup in one domain, on a scheduler that takes none later.
	constraint json.RawMessage
	// like is one of the pods, where one of a group may choose the domain for all. hosts is set where only a TPU slice shares that.
	like  *fit.Applicant
	hosts int64
}

// decodeOwner gives an object that it cannot read no roles, so that it calls for nothing.
func decodeOwner(kinds *workload.Registry, kind *workload.Kind, object *unstructured.Unstructured) *owner {
	w, err := kind.Decode(jsondoc.Marshal(object))
	if err != nil {
		o := &owner{entry: newEntry(object)}
		o.key = key{kind, o.Namespace, o.Name}
		return o
	}
	predicted := predict.Of(w, facts.PodDefaults{})
	predicted.Kinds = kinds
	o, _ := newOwner(predicted).divide(kind)
	if o.key.kind == kind && o.key.name == o.Name && !kinds.IsMirror(kind, w.Meta) {
		o.outline = newOutline(predicted)
	}
	if parent, claimed := kinds.DelegatorOf(kind, w.Meta); claimed && len(o.roles) > 0 && o.roles[0].plan.Kind == parent.Kind.DisplayName() {
		o.top = key{parent.Kind, o.Namespace, o.Name}
	}
	return o
}

func newOwner(w *predict.Workload) *owner {
	o := &owner{
		entry: newEntry(w.Meta), edited: w.Meta.Generation > 1, progress: w.Status.Progress,
		scheduling: ptr.Deref(w.Scheduling, workload.Scheduling{}), queue: w.SchedulerQueue().Name,
	}
	o.key = key{w.Kind, o.Namespace, w.Name()}
	o.active = !w.Status.Finished() && !w.Status.Suspended && !o.terminating()
	bySource := map[*workload.Role]*role{}
	for _, source := range w.Roles {
		if r, k := newRole(w, source); r != nil {
			o.roles, bySource[source] = append(o.roles, r), r
			if k.kind != w.Kind || w.Kind.RunKind() != nil {
				o.key = k // The plan is a parent's, or for a run.
			}
		}
	}
	for _, g := range w.Gangs() {
		extras, constraint := extrasOf(w, g), bornConstraint(w, g)
		for _, set := range g.PodSets {
			if r := bySource[set.Role]; r != nil {
				r.counted, r.enough, r.extras, r.constraint = set.Counted, g.Enough, extras, constraint
			}
		}
	}
	return o
}

// extrasOf returns the scheduler's own settings from all roles that are in a gang.
func extrasOf(w *predict.Workload, g *predict.Gang) gang.Extras {
	if g.Plan == nil || gang.BackendNamed(g.Plan.Backend) == nil || w.Status.Finished() {
		return gang.Extras{}
	}
	var roles []*workload.Role
	for _, set := range g.PodSets {
		if w.PlannedGang(set.Role) != nil {
			roles = append(roles, set.Role)
		}
	}
	return gang.BackendNamed(g.Plan.Backend).Extras(w.Workload, roles)
}

// newRole returns nil for a template that has no plan, and otherwise also the key that its pods will have.
func newRole(w *predict.Workload, source *workload.Role) (*role, key) {
	if w.Plan(source) == nil || source.Ignored {
		return nil, key{}
	}
	p, first := trimPlan(*w.Plan(source)), w.Pod(source.First())
	kind, member, err := p.Locate(w.Kinds, first)
	if err != nil {
		return nil, key{}
	}
	r := &role{
		plan: p, first: member, controller: newEntry(first).controller, named: first.Name != "", inJob: source.Job != nil,
		groups: source.Group.Count, pods: source.Pods, completions: source.Pods, spare: source.Total() - source.Least(),
		leaderFirst: source.Group.LeaderFirst, sizeOnPods: source.Group.SizeOnPods, sparse: source.Group.Sparse, waits: len(source.Group.After) > 0,
	}
	if source.Job != nil && source.Job.Completions != nil {
		r.completions = int64(*source.Job.Completions)
	}
	if p.Gang != nil && !w.Status.Finished() {
		r.anonymous = anonymous(p, w.FinalPod(source).Pod)
		r.charged = podspec.Charged(&w.FinalPod(source).Spec)
	}
	if whole := w.Plan(source); whole.StartsAlone && !w.Status.Finished() {
		if r.like = fit.NewApplicant(w.FinalPod(source).Pod); p.SameTopology == "" && p.ExclusiveTopology == "" && whole.TPU != nil {
			r.hosts = whole.TPU.Hosts
		}
	}
	return r, keyOf(kind, w.Meta.Namespace, member)
}

// roleOf returns the role that makes the pod at a member's place, or nil.
func (o *owner) roleOf(m workload.Member) *role {
	i := slices.IndexFunc(o.roles, func(r *role) bool { return r.plan.Role == m.Role })
	switch {
	case i >= 0:
		return o.roles[i]
	case len(o.roles) == 1 && o.roles[0].sizeOnPods:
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
	return ref.UID == o.UID && o.key.kind.Is(ref)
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
