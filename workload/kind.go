package workload

import (
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload/constraint"
)

// Kind is one supported kind, with its adapter.
type Kind struct {
	schema.GroupVersionKind
	// Resource is the plural name in the API.
	Resource string
	// ShortName is set where users know the kind by it.
	ShortName string
	// Qualified says that another group has a kind of this name, which came first.
	Qualified bool
	// Builtin says that the API server fills in pod defaults before admission.
	Builtin bool
	// JudgesTemplates says that the kind's own webhook validates each template as it is written, so that nothing
	// which is added to the pods can make up for a fault.
	JudgesTemplates bool
	// Declared says that the kind has no Go type. Of its objects, only the metadata and the templates have a known form.
	Declared bool
	// Scales says that the kind has a /scale subresource.
	Scales bool
	// Suspend is the field that, set to true, has the controller delete the pods until it is false again. It is nil if there is none.
	Suspend *Path
	// NameLabel is the label in which the controller puts the workload's name on each pod, if any.
	NameLabel string
	// Children are the objects that stand between a workload and its pods.
	Children []Child
	// ListKeys maps a list of the kind's own to the field that tells its entries apart, if that is not their name.
	ListKeys map[string]string
	Edits    Edits
	Adapter
}

// Edits says what becomes of a change to a kind's pod templates.
type Edits uint8

const (
	// EditsRefused means that templates are immutable, but for scheduling fields while suspended.
	EditsRefused Edits = iota
	// EditsMixed means that new pods get the new template, beside running pods that have the old one.
	EditsMixed
	// EditsRolled means that only whole new groups or runs get the new template.
	EditsRolled
)

// Adapter is all that Muster knows about one kind. It translates, and does not judge.
type Adapter interface {
	// NewObject returns an empty object of the kind's upstream Go type.
	NewObject() runtime.Object
	// Translate fills the model from w.Object.
	Translate(w *Workload)
	// Constrain states what the kind's schema, webhook and controller demand, beyond valid pods.
	Constrain(w *Workload, c *constraint.Set)
	// Complete gives a copy of a role's template the name, owner, labels, host name, restart policy, volumes and
	// init containers that the controller would. They follow the user's, so indexes into lists stay the user's.
	Complete(w *Workload, at Position, pod *corev1.Pod)
	// Configure then adds the variables and ports by which the pod finds its peers.
	Configure(w *Workload, at Position, pod *corev1.Pod)
	// Locate reads from a pod where it belongs. It reports false for one that this kind's controller did not shape.
	Locate(pod *corev1.Pod) (Member, bool)
	// Hostname names a pod of the same workload or run as m. The role is in lower case.
	Hostname(m Member, role string, replica, index int64) string
}

// DisplayName is the kind's name in policies, labels, metrics, plans and messages. Only its versions share it.
// It is KIND or else KIND.GROUP, and kubectl takes both.
func (k *Kind) DisplayName() string {
	if k.Qualified {
		return k.GroupKind().String()
	}
	return k.Kind
}

// GroupVersionResource returns the kind's place in the API.
func (k *Kind) GroupVersionResource() schema.GroupVersionResource {
	return k.GroupVersion().WithResource(k.Resource)
}

// Decode translates an object from JSON. Like the API server, it matches keys by case and skips unknown ones.
func (k *Kind) Decode(data []byte) (*Workload, error) {
	object := k.NewObject()
	if err := jsondoc.Decode(data, object); err != nil {
		return nil, fmt.Errorf("decode %s: %w", k.DisplayName(), err)
	}
	return k.Wrap(object, data), nil
}

// Wrap is Decode for a caller that has already filled an object from NewObject with the data.
func (k *Kind) Wrap(object runtime.Object, data []byte) *Workload {
	w := &Workload{Kind: k, Meta: object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta), Object: object, raw: data}
	w.view = sync.OnceValue(func() jsondoc.View { return jsondoc.NewView(data) })
	w.Run = Metadata{ObjectMeta: w.Meta, Path: metadataPath}
	k.Translate(w)
	return w
}
