package workload

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// ManualRunAnnotation marks a Job that "kubectl create job --from" made. The chart's match condition reads it too.
const ManualRunAnnotation = "cronjob.kubernetes.io/instantiate"

// Parent is the workload that a Job names as its controller. Anyone can write such a reference.
type Parent struct {
	Kind      *Kind
	Reference *metav1.OwnerReference
}

// ParentOf returns the parent that an object of this kind claims, if that parent's controller makes such objects.
func (k *Kind) ParentOf(meta *metav1.ObjectMeta) (Parent, bool) {
	reference := metav1.GetControllerOfNoCopy(meta)
	if k != jobKind || reference == nil {
		return Parent{}, false
	}
	kind := KindFor(schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind))
	return Parent{Kind: kind, Reference: reference}, kind != nil && kind.MakesJobs()
}

// IsChild says whether an object presents itself as the work of its parent's controller, and not of a person.
func (k *Kind) IsChild(meta *metav1.ObjectMeta) bool {
	_, manual := meta.Annotations[ManualRunAnnotation]
	_, found := k.ParentOf(meta)
	return found && !manual
}

// RunOf returns the parent of which an object claims to be one run.
func (k *Kind) RunOf(meta *metav1.ObjectMeta) (Parent, bool) {
	parent, found := k.ParentOf(meta)
	// Nothing has validated the reference yet, and its name is going into a URL.
	return parent, found && parent.Kind.Runs == k && len(validation.IsDNS1123Subdomain(parent.Reference.Name)) == 0
}
