package facts

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/workload"
)

// The reasons why an object is not to be had, other than a failure to ask.
var (
	ErrNotFound = errors.New("it does not exist")
	ErrNotGiven = errors.New("it is not among the inputs")
)

// Kind is a kind whose objects are looked up by name, for the few workloads that need one.
type Kind struct {
	schema.GroupKind
	Resource string
	// Versions are those that Muster can read, the preferred one first.
	Versions      []string
	ClusterScoped bool
}

// PodGroups returns the kind of a gang scheduler's PodGroups.
func PodGroups(resource schema.GroupVersionResource) *Kind {
	return &Kind{GroupKind: schema.GroupKind{Group: resource.Group, Kind: "PodGroup"}, Resource: resource.Resource, Versions: []string{resource.Version}}
}

// SourceKind returns the kind of an object that has a workload's templates.
func SourceKind(kind *workload.SourceKind) *Kind {
	return &Kind{GroupKind: kind.GroupKind(), Resource: kind.Resource, Versions: []string{kind.Version}, ClusterScoped: kind.ClusterScoped}
}

// Lookup finds the objects that a workload names, among the given ones and then in the cluster, which may be nil.
// It asks once for each, and is for one goroutine.
type Lookup struct {
	Cluster   Cluster
	Given     []*unstructured.Unstructured
	Namespace string

	answers map[objectKey]answer
}

type objectKey struct {
	schema.GroupKind
	name string
}

type answer struct {
	object *unstructured.Unstructured
	err    error
}

// Get returns one object, which callers must not change.
func (l *Lookup) Get(kind *Kind, name string) (*unstructured.Unstructured, error) {
	key := objectKey{kind.GroupKind, name}
	found, asked := l.answers[key]
	if !asked {
		if l.answers == nil {
			l.answers = map[objectKey]answer{}
		}
		found.object, found.err = l.find(kind, name)
		l.answers[key] = found
	}
	return found.object, found.err
}

func (l *Lookup) find(kind *Kind, name string) (*unstructured.Unstructured, error) {
	for _, object := range slices.Backward(l.Given) { // Of one name, the last stays.
		if object.GetName() == name && object.GroupVersionKind().GroupKind() == kind.GroupKind {
			return object, nil
		}
	}
	if l.Cluster == nil {
		return nil, ErrNotGiven
	}
	return l.Cluster.Get(kind, l.Namespace, name)
}
