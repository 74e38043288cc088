package workload

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// ChildObject is one object of a kind that can be a child, as far as it decides what pods there are.
type ChildObject struct {
	Kind  *Kind
	Meta  *metav1.ObjectMeta
	Parts []Part
	// Deadline is empty where the kind has none.
	Deadline  []Field
	Suspended bool

	selector *metav1.LabelSelector
}

// Part is one of a child's pod templates.
type Part struct {
	// Role is its name in the child.
	Role     string
	Template *corev1.PodTemplateSpec
	// Pods is how many it can have at once, and CountPath the field that sets that.
	Pods      int64
	CountPath *Path
}

// Place is what a workload asks of one part of a child.
type Place struct {
	// Role is nil for a part that the controller would not make.
	Role *Role
	Pods int64
	// Leads says that the controller builds a group around each of the child's pods.
	Leads bool
}

// ChildKind returns the kind that is some workload's child and has that place in the API, or nil.
func (r *Registry) ChildKind(resource schema.GroupVersionResource) *Kind {
	for _, parent := range r.kinds {
		for _, child := range parent.Children {
			if child.GroupVersionResource() == resource {
				return child.Kind
			}
		}
	}
	return nil
}

// DecodeChild reads an object from JSON. A kind without an adapter has a StatefulSet's replicas, selector and template.
func (k *Kind) DecodeChild(data []byte) (*ChildObject, error) {
	if k.Adapter != nil {
		w, err := k.Decode(data)
		if err != nil {
			return nil, err
		}
		return w.AsChild(), nil
	}
	var set appsv1.StatefulSet
	if err := jsondoc.Decode(data, &set); err != nil {
		return nil, fmt.Errorf("decode %s: %w", k.Kind, err)
	}
	part := Part{Template: &set.Spec.Template, Pods: int64(ptr.Deref(set.Spec.Replicas, 1)), CountPath: NewPath("spec", "replicas")}
	return &ChildObject{Kind: k, Meta: &set.ObjectMeta, Parts: []Part{part}, selector: set.Spec.Selector}, nil
}

// AsChild is for a workload whose kind can be a child.
func (w *Workload) AsChild() *ChildObject {
	c := &ChildObject{Kind: w.Kind, Meta: w.Meta, Deadline: w.Fields.Deadline, Suspended: w.Status.Suspended, selector: w.Selector}
	for _, role := range w.Roles {
		part := Part{Role: role.Name, Template: role.Template, CountPath: role.CountPath}
		if !w.Status.Finished() {
			part.Pods = role.Most()
		}
		c.Parts = append(c.Parts, part)
	}
	return c
}

// ClaimedBy returns the kind and name of the workload that an object presents itself as a child of. The kind is nil if there is none.
func (r *Registry) ClaimedBy(c *ChildObject) (*Kind, string) {
	for _, kind := range r.kinds {
		if name := c.parentName(kind); name != "" {
			return kind, name
		}
	}
	return nil, ""
}

func (c *ChildObject) parentName(parent *Kind) string {
	child, owner := parent.childOf(c.Kind), metav1.GetControllerOfNoCopy(c.Meta)
	switch {
	case child == nil:
	case child.UnderLeader:
		// The owner may be a pod. The selector names the workload, and no edit can change it.
		return ptr.Deref(c.selector, metav1.LabelSelector{}).MatchLabels[parent.NameLabel]
	case owner != nil && parent.Is(*owner):
		return owner.Name
	}
	return ""
}

// Has says whether an object is one of this very workload's children.
func (w *Workload) Has(c *ChildObject) bool {
	w = w.Maker()
	return c.parentName(w.Kind) == w.Meta.Name &&
		(w.Kind.childOf(c.Kind).UnderLeader || metav1.GetControllerOfNoCopy(c.Meta).UID == w.Meta.UID)
}

// HasRun says whether one of the workload's children is a whole run.
func (w *Workload) HasRun(c *ChildObject) bool {
	return w.Maker().Kind.childOf(c.Kind).Run
}

// PlaceOf returns what the workload asks of a part of one of its children.
func (w *Workload) PlaceOf(c *ChildObject, part Part) Place {
	switch child := w.Maker().Kind.childOf(c.Kind); {
	case child.Run:
		return Place{Role: w.Roles[0], Pods: w.Roles[0].Pods}
	case child.Place != nil:
		return child.Place(w, c.Meta.Name)
	case child.Mirrors != nil && child.Mirrors(w, c.Meta.Name) && w.Role(part.Role) != nil:
		return Place{Role: w.Role(part.Role), Pods: w.Role(part.Role).Most()}
	}
	return Place{}
}

// Outgrows says whether a child has more pods, or larger ones, than its workload asks of it.
func (c *ChildObject) Outgrows(w *Workload) bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool {
		place := w.PlaceOf(c, part)
		return part.Pods > place.Pods || part.Pods > 0 && larger(part.Template, place.Role.Template)
	})
}

// Leads says whether the controller builds a group around each of a child's pods.
func (c *ChildObject) Leads(w *Workload) bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool { return w.PlaceOf(c, part).Leads })
}

// Outgrows says whether a workload may have more pods, or larger ones, than an earlier version of it.
func (w *Workload) Outgrows(old *Workload) bool {
	return slices.ContainsFunc(w.Roles, func(role *Role) bool {
		was := old.Role(role.Name)
		return !role.Ignored && (was == nil || role.Most() > was.Most() || larger(role.Template, was.Template))
	})
}

// larger errs towards true: what claims and runtime classes stand for is not in the template.
func larger(a, b *corev1.PodTemplateSpec) bool {
	requests := podspec.Requests(&b.Spec)
	for name, quantity := range podspec.Requests(&a.Spec) {
		if quantity.Cmp(requests[name]) > 0 {
			return true
		}
	}
	return len(a.Spec.InitContainers)+len(a.Spec.Containers) > len(b.Spec.InitContainers)+len(b.Spec.Containers) ||
		!ptr.Equal(a.Spec.RuntimeClassName, b.Spec.RuntimeClassName) ||
		!slices.EqualFunc(a.Spec.ResourceClaims, b.Spec.ResourceClaims, sameClaim)
}

func sameClaim(a, b corev1.PodResourceClaim) bool {
	return ptr.Equal(a.ResourceClaimName, b.ResourceClaimName) && ptr.Equal(a.ResourceClaimTemplateName, b.ResourceClaimTemplateName)
}
