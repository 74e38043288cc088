package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Registry is a set of kinds. It never changes once a command runs, so requests share it, and a new set is a new Registry.
type Registry struct {
	kinds []*Kind
}

// NewRegistry returns a set of the given kinds.
func NewRegistry(kinds ...*Kind) *Registry {
	return &Registry{kinds: kinds}
}

// All returns the kinds in the order given.
func (r *Registry) All() []*Kind {
	return slices.Clone(r.kinds)
}

// Get returns the kind with that group, version and name, or nil.
func (r *Registry) Get(gvk schema.GroupVersionKind) *Kind {
	for _, kind := range r.kinds {
		if kind.GroupVersionKind == gvk {
			return kind
		}
	}
	return nil
}

// DisplayName returns the name of a kind that may not be in the set.
func (r *Registry) DisplayName(gvk schema.GroupVersionKind) string {
	if kind := r.Get(gvk); kind != nil {
		return kind.DisplayName()
	}
	return gvk.Kind
}
