package workload

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// ManualRunAnnotation marks a run that "kubectl create job --from" made. The chart's match condition reads it too.
const ManualRunAnnotation = "cronjob.kubernetes.io/instantiate"

// ControllerRight is the subresource of a parent that its controller may update, and that no role for users names.
const ControllerRight = "finalizers"

// Child is a kind of object through which a controller makes pods.
type Child struct {
	// Kind has no adapter, unless the child is a workload too. Such a child is not admitted a second time.
	*Kind
	// Place returns what a workload asks of the child with a name, where that has one template. It is nil for runs.
	Place func(w *Workload, name string) Place
	// Mirrors is set instead where the child has the workload's own roles, under the same names. It says whether
	// the controller would make one with that name.
	Mirrors func(w *Workload, name string) bool
	// Delegator is set instead where the child has all the templates, and the workload has none.
	Delegator Delegator
	// Run says that each child is a whole run of the parent's template, with pods and gangs of its own.
	Run bool
	// UnderLeader says that the child with a group's other pods belongs to the leader's pod.
	UnderLeader bool
	// Ordinals returns the numbers, from first up to and without end, that a child has pods for. It is nil
	// where the pods' names are generated.
	Ordinals func(child *unstructured.Unstructured) (first, end int64)
}

// Child returns the child of a kind that a reference is to, or nil.
func (k *Kind) Child(ref metav1.OwnerReference) *Child {
	if i := slices.IndexFunc(k.Children, func(child Child) bool { return child.Is(ref) }); i >= 0 {
		return &k.Children[i]
	}
	return nil
}

func (k *Kind) childOf(kind *Kind) *Child {
	if i := slices.IndexFunc(k.Children, func(child Child) bool { return child.GroupKind() == kind.GroupKind() }); i >= 0 {
		return &k.Children[i]
	}
	return nil
}

// Is says whether a reference is to an object of this kind, in any version.
func (k *Kind) Is(ref metav1.OwnerReference) bool {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() == k.GroupKind()
}

// RunKind returns the kind of each run, or nil where a workload is its own only run.
func (k *Kind) RunKind() *Kind {
	if i := slices.IndexFunc(k.Children, func(child Child) bool { return child.Run }); i >= 0 {
		return k.Children[i].Kind
	}
	return nil
}

// Parent is the workload that an object names as its controller. Anyone can write such a reference.
type Parent struct {
	Kind      *Kind
	Reference *metav1.OwnerReference
}

// parentOf returns the parent that an object claims, if that parent's controller makes objects of its kind.
func (r *Registry) parentOf(kind *Kind, meta *metav1.ObjectMeta) (Parent, bool) {
	reference := metav1.GetControllerOfNoCopy(meta)
	if reference == nil {
		return Parent{}, false
	}
	parent := r.Get(schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind))
	return Parent{Kind: parent, Reference: reference}, parent != nil && parent.childOf(kind) != nil
}

// HasUnknownController says whether a workload names a controller that is not known to make objects of its kind.
func (r *Registry) HasUnknownController(w *Workload) bool {
	parent, known := r.parentOf(w.Kind, w.Meta)
	return parent.Reference != nil && !known
}

// IsChild says whether an object presents itself as the work of its parent's controller, and not of a person.
func (r *Registry) IsChild(kind *Kind, meta *metav1.ObjectMeta) bool {
	_, manual := meta.Annotations[ManualRunAnnotation]
	_, found := r.parentOf(kind, meta)
	return found && !manual || r.isUnderLeader(kind, meta)
}

// isUnderLeader says whether an object presents itself as a child whose controller may be a leader's pod.
func (r *Registry) isUnderLeader(kind *Kind, meta *metav1.ObjectMeta) bool {
	return metav1.GetControllerOfNoCopy(meta) != nil && slices.ContainsFunc(r.kinds, func(parent *Kind) bool {
		child := parent.childOf(kind)
		return child != nil && child.UnderLeader && meta.Labels[parent.NameLabel] != ""
	})
}

// EditedAsChild says whether an object presents itself as a child whose edits are judged by its parent's limits alone.
func (r *Registry) EditedAsChild(kind *Kind, meta *metav1.ObjectMeta) bool {
	return r.IsMirror(kind, meta) || r.isUnderLeader(kind, meta)
}

// IsMirror says whether an object presents itself as a child that has its parent's roles.
func (r *Registry) IsMirror(kind *Kind, meta *metav1.ObjectMeta) bool {
	parent, found := r.parentOf(kind, meta)
	return found && parent.Kind.childOf(kind).Mirrors != nil
}

// RunOf returns the parent of which an object claims to be one run.
func (r *Registry) RunOf(kind *Kind, meta *metav1.ObjectMeta) (Parent, bool) {
	parent, found := r.parentOf(kind, meta)
	// Nothing has validated the reference yet, and its name is going into a URL.
	return parent, found && parent.Kind.childOf(kind).Run && len(validation.IsDNS1123Subdomain(parent.Reference.Name)) == 0
}
