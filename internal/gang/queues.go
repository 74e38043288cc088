package gang

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/workload"
)

// Queues describes a scheduler's queues, which are cluster-scoped.
type Queues struct {
	Resource schema.GroupVersionResource
	// Default is the queue of a gang that names none.
	Default string
	// Open says whether a queue takes new gangs.
	Open func(queue *unstructured.Unstructured) bool
	// Named returns the queue that a workload or a template names in the scheduler's own way.
	Named func(workload.Metadata) Naming
	// OfPod returns the queue of the PodGroup that the scheduler makes for a run's pod that is in none.
	OfPod func(run, template workload.Metadata) Naming
	// ForPod returns what puts such a pod into a queue.
	ForPod func(queue string) Keys
	// KeepsGroup says whether the scheduler leaves a pod in the PodGroup that its template names.
	KeepsGroup func(run, template *metav1.ObjectMeta) bool
	// GroupAnnotation is where it names that PodGroup.
	GroupAnnotation string
	// OperatorsGroup says that a kind's operator can be set to make the scheduler's PodGroups, in the workload's queue.
	OperatorsGroup bool
}

// Naming is a queue's name and the place of it. It is zero where none is named.
type Naming struct {
	Name string
	Path *workload.Path
}

// InLabel returns the queue that a label names.
func InLabel(m workload.Metadata, key string) Naming {
	if m.ObjectMeta == nil || m.Labels[key] == "" {
		return Naming{}
	}
	return Naming{Name: m.Labels[key], Path: m.Path.Child("labels").Key(key)}
}

func inAnnotation(m workload.Metadata, key string) Naming {
	if m.Annotations[key] == "" {
		return Naming{}
	}
	return Naming{Name: m.Annotations[key], Path: m.Path.Child("annotations").Key(key)}
}

// NamedBy returns the first queue that a workload names in the scheduler's own way, which the scheduler
// reads only for the PodGroups that it makes itself.
func (q *Queues) NamedBy(w *workload.Workload) (queue Naming) {
	for _, metadata := range w.Metadatas() {
		queue = cmp.Or(queue, q.Named(metadata))
	}
	for _, role := range w.Roles {
		queue = cmp.Or(queue, q.Named(role.Metadata()))
	}
	return queue
}
