package reconciler

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// key names the workload that one pass is about. Where a kind makes runs, it names one run, and
// where a child holds the gangs, that child.
type key struct {
	kind            *workload.Kind
	namespace, name string
}

// keyOf returns the key of the workload that a pod says it belongs to.
func keyOf(kind *workload.Kind, namespace string, m workload.Member) key {
	if holder := cmp.Or(kind.RunKind(), m.HeldBy); holder != nil {
		return key{holder, namespace, m.GangScope}
	}
	return key{kind, namespace, m.Workload}
}

// parseKey reads what reference wrote. Anything else gives the zero key.
func parseKey(kinds *workload.Registry, namespace, reference string) key {
	for _, kind := range kinds.All() {
		if name, found := strings.CutPrefix(reference, key{kind: kind}.reference()); found && name != "" && kind.RunKind() == nil {
			return key{kind, namespace, name}
		}
	}
	return key{}
}

// reference returns APIVERSION/KIND/NAME.
func (k key) reference() string {
	return k.kind.GroupVersion().String() + "/" + k.kind.Kind + "/" + k.name
}

func (k key) String() string {
	return k.namespace + "/" + k.reference()
}

// entry starts everything in the caches, which hold only what the reconciler reads of each object.
type entry struct {
	metav1.ObjectMeta
	// key is zero for an object that is of no concern to Muster.
	key key
	// top is set on a delegate, and on a pod whose key is that of a child. It is the key of the workload, which the census is about.
	top        key
	controller metav1.OwnerReference
}

func newEntry(object metav1.Object) entry {
	e := entry{ObjectMeta: metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
		ResourceVersion: object.GetResourceVersion(), DeletionTimestamp: object.GetDeletionTimestamp(),
	}}
	if controller := metav1.GetControllerOfNoCopy(object); controller != nil {
		e.controller = metav1.OwnerReference{APIVersion: controller.APIVersion, Kind: controller.Kind, Name: controller.Name, UID: controller.UID}
	}
	return e
}

func (e *entry) header() *entry { return e }

func (e *entry) terminating() bool { return e.DeletionTimestamp != nil }
