package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Registry is a set of kinds. It never changes, so requests share it, and a new set is a new Registry.
type Registry struct {
	kinds []*Kind
	// versions holds more than one kind where two projects serve the same group and kind.
	versions map[schema.GroupKind][]*Kind
}

// NewRegistry returns a set of the given kinds.
func NewRegistry(kinds ...*Kind) *Registry {
	r := &Registry{kinds: kinds, versions: map[schema.GroupKind][]*Kind{}}
	for _, kind := range kinds {
		r.versions[kind.GroupKind()] = append(r.versions[kind.GroupKind()], kind)
	}
	return r
}

// All returns the kinds in the order given.
func (r *Registry) All() []*Kind {
	return slices.Clone(r.kinds)
}

// Get returns the kind with that group, version and name, or nil.
func (r *Registry) Get(gvk schema.GroupVersionKind) *Kind {
	for _, kind := range r.versions[gvk.GroupKind()] {
		if kind.Version == gvk.Version {
			return kind
		}
	}
	return nil
}
