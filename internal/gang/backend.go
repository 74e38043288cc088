// Package gang decides which pods are scheduled together, and speaks to each gang scheduler.
package gang

import (
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// None is the name that turns gang scheduling off.
const None = "none"

// backends is the table of supported schedulers.
var backends = []Backend{schedulerPlugins{}, volcano{}, kai{}}

// Backend is one gang scheduler.
type Backend interface {
	// Name is the back end's name in policies and flags.
	Name() string
	// SchedulerName is the name that the scheduler usually runs under.
	SchedulerName() string
	Traits() Traits
	// Queues describes the scheduler's queues. It is nil for one that has none.
	Queues() *Queues

	// Join returns the labels and annotations that put a pod of a role into a gang.
	Join(gang, role string) metav1.ObjectMeta
	// GangOf returns the gang that a pod or a template names, if any.
	GangOf(pod *metav1.ObjectMeta) string

	// PodGroupResource is the place of the scheduler's PodGroups in the API.
	PodGroupResource() schema.GroupVersionResource
	// EncodeSpec returns a PodGroup's spec, with as much of a gang as the scheduler has fields for.
	EncodeSpec(Spec) json.RawMessage
	// Extras returns what else a new PodGroup gets, given the labels and annotations of its workload and template.
	Extras(written *metav1.ObjectMeta, replacedSlowly bool) Extras
	// ReadPodGroup returns the gang that a PodGroup describes.
	ReadPodGroup(*unstructured.Unstructured) (Spec, error)
	// ReadStatus returns what the scheduler says about a PodGroup.
	ReadStatus(*unstructured.Unstructured) Status
}

// Traits are the ways in which schedulers differ.
type Traits struct {
	// CountsSucceeded says that a pod which has succeeded still counts toward its gang's minimum.
	CountsSucceeded bool
	// EvictsBelowMinimum says that a running gang which stays below its minimum loses its other pods too.
	EvictsBelowMinimum bool
	// MissesRoom says that a refused gang is not tried again when room frees, but when any PodGroup changes.
	MissesRoom bool
	// ResourcesBarPreemption says that a gang whose stated resources are not free is refused before it can preempt.
	ResourcesBarPreemption bool
	Wording                Wording
}

// Wording holds a regular expression for each thing that a scheduler writes on pods in words of its own.
type Wording struct {
	// Fallen says that the pod had a node, and lost it because another member found none.
	Fallen string
	// NoRoom says that the gang as a whole does not fit.
	NoRoom string
	// Lacks says that nodes are short of the resource in its first group.
	Lacks string
	// Queued, Short and NoGroup say that the gang was not tried: it waits its turn, lacks members, or has no PodGroup.
	Queued, Short, NoGroup string
}

// Extras are the scheduler's own settings, which it reads from a workload only for the PodGroups that it makes
// itself. But for the priority class, they are written once, so a CRD that is too old for one just drops it.
type Extras struct {
	Labels, Annotations map[string]string
	// Spec holds fields that EncodeSpec never sets. It may be nil.
	Spec          json.RawMessage
	PriorityClass string
}

// withPrefix returns the entries whose keys start with one of the prefixes, or nil.
func withPrefix(entries map[string]string, prefixes ...string) (found map[string]string) {
	for key, value := range entries {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			found = labels.Merge(found, labels.Set{key: value})
		}
	}
	return found
}

// Status is a scheduler's word on a gang.
type Status struct {
	// Queued says that the gang's queue has not let it in yet.
	Queued bool
	// Message is the scheduler's latest reason for not placing the gang, if it gave one.
	Message string
}

// Backends returns every back end.
func Backends() []Backend {
	return slices.Clone(backends)
}

// BackendNamed returns a back end, or nil for None and for any unknown name.
func BackendNamed(name string) Backend {
	if i := slices.IndexFunc(backends, func(b Backend) bool { return b.Name() == name }); i >= 0 {
		return backends[i]
	}
	return nil
}

// BackendNames returns every name that a policy or a flag may give.
func BackendNames() []string {
	names := []string{None}
	for _, backend := range backends {
		names = append(names, backend.Name())
	}
	return names
}
