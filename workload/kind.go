package workload

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// kinds is the table of everything that Muster supports.
var kinds = []*Kind{
	jobKind,
	cronJobKind,
	jobSetKind,
	leaderWorkerSetKind,
	mpiJobKind,
	pyTorchJobKind,
	tfJobKind,
	xgBoostJobKind,
	paddleJobKind,
	jaxJobKind,
	mpiJobV1Kind,
}

// Kind is one supported kind, with its adapter.
type Kind struct {
	schema.GroupVersionKind
	// Resource is the plural name in the API.
	Resource string
	// Builtin says that the API server fills in pod defaults before admission.
	Builtin bool
	// Scales says that the kind has a /scale subresource.
	Scales bool
	// JobMakersRight is set where the controller creates Jobs, which are not admitted a second time. It is
	// a subresource that this controller may update, and the kind's users may not.
	JobMakersRight string
	// Runs is the kind of each run, where this kind only makes runs from a template.
	Runs *Kind
	// NameLabel is the label in which the controller puts the workload's name on each pod, if any.
	NameLabel string
	Edits     Edits
	Gangs     Gangs
	// DescribesPods says that the controller writes the group's size on each pod, and sets the TPU
	// variables itself. The plans of such a kind hold no count.
	DescribesPods bool

	adapter adapter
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

// Gangs says which of a kind's pods are scheduled together.
type Gangs uint8

const (
	// GangsOnRequest suits pods that may be independent shards, which must not wait for each other.
	GangsOnRequest Gangs = iota
	// GangsByStage makes one gang of all groups that start together.
	GangsByStage
	// GangsByGroup makes one gang of each group.
	GangsByGroup
)

// adapter is all that Muster knows about one kind.
type adapter interface {
	newObject() runtime.Object
	// translate fills the model from w.object.
	translate(w *Workload)
	// complete does to a copy of the role's template what the controller does.
	complete(w *Workload, at Position, pod *corev1.Pod)
	// locate reads from a pod where it belongs.
	locate(pod *corev1.Pod) (Member, bool)
	// hostname names a peer of the member.
	hostname(m Member, role string, replica, index int64) string
}

// Kinds returns every supported kind.
func Kinds() []*Kind {
	return slices.Clone(kinds)
}

// KindFor returns the supported kind with that group, version and name, or nil.
func KindFor(gvk schema.GroupVersionKind) *Kind {
	for _, kind := range kinds {
		if kind.GroupVersionKind == gvk {
			return kind
		}
	}
	return nil
}

// GroupVersionResource returns the kind's place in the API.
func (k *Kind) GroupVersionResource() schema.GroupVersionResource {
	return k.GroupVersion().WithResource(k.Resource)
}

// MakesJobs says whether the controller creates Jobs.
func (k *Kind) MakesJobs() bool {
	return k.JobMakersRight != ""
}

// NewObject returns an empty object of the kind's upstream Go type.
func (k *Kind) NewObject() runtime.Object {
	return k.adapter.newObject()
}

// Decode translates an object from JSON. Like the API server, it matches keys by case and skips unknown ones.
func (k *Kind) Decode(data []byte) (*Workload, error) {
	object := k.NewObject()
	if err := jsondoc.Decode(data, object); err != nil {
		return nil, fmt.Errorf("decode %s: %w", k.Kind, err)
	}
	return k.Translate(object, data), nil
}

// Translate is Decode for a caller that has already filled an object from NewObject with the data.
func (k *Kind) Translate(object runtime.Object, data []byte) *Workload {
	w := &Workload{Kind: k, Meta: metaOf(object), object: object, raw: data}
	w.Run = Metadata{ObjectMeta: w.Meta, Path: metadataPath}
	k.adapter.translate(w)
	if w.Elastic == nil {
		w.Elastic = elasticTorchrun(w)
	}
	return w
}

func metaOf(object runtime.Object) *metav1.ObjectMeta {
	return object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}
