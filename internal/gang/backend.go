// Package gang decides which pods are scheduled together, and speaks to each gang scheduler.
package gang

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/workload"
)

// None is the name that turns gang scheduling off.
const None = "none"

// backends is the table of supported schedulers.
var backends = []Backend{schedulerPlugins{}, volcano{}, kai{}, nativeAlpha}

// laterVersions holds the same back ends for clusters that serve another version of their API.
var laterVersions = []Backend{nativeBeta}

// Backend is one gang scheduler.
type Backend interface {
	// Name is the back end's name in policies and flags.
	Name() string
	// SchedulerName is the name that the scheduler usually runs under.
	SchedulerName() string
	Traits() Traits
	// Queues describes the scheduler's queues. It is nil for one that has none.
	Queues() *Queues

	// Join returns what puts a pod into a gang.
	Join(Member) Keys
	// GangOf returns the gang that a pod or a template names, if any.
	GangOf(*metav1.ObjectMeta, *corev1.PodSpec) string

	// PodGroupResource is the place of the scheduler's PodGroups in the API.
	PodGroupResource() schema.GroupVersionResource
	// EncodeSpec returns a PodGroup's spec, with as much of a gang as the scheduler has fields for.
	EncodeSpec(Spec) json.RawMessage
	// Asked returns what a role asks for in the scheduler's own words.
	Asked(*workload.Workload, *workload.Role) Request
	// Extras returns what else a new PodGroup gets, given the roles in its gang.
	Extras(*workload.Workload, []*workload.Role) Extras
	// ReadPodGroup returns the gang that a PodGroup describes.
	ReadPodGroup(*unstructured.Unstructured) (Spec, error)
	// ReadStatus returns what the scheduler says about a PodGroup.
	ReadStatus(*unstructured.Unstructured) Status
}

// Member is a pod that joins a gang.
type Member struct {
	Gang, Role  string
	Annotations map[string]string
	// Particular says that a node which refuses another pod of the role may still take this one.
	Particular bool
}

// Keys are what a pod gets to be in a gang.
type Keys struct {
	Labels, Annotations map[string]string
	// SchedulingGroup is the name for the pod's field of that name, if any.
	SchedulingGroup string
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
	// OverlooksBestEffort says that a pod without requests counts as placed while it still waits.
	OverlooksBestEffort bool
	// RoleAnnotation is set where not every pod names its role there. A role has a minimum only if all of its pods do.
	RoleAnnotation string
	// AdmitsEarlyPodsWith is a resource that came with the first release to admit a pod before its PodGroup. It is
	// empty where every release does.
	AdmitsEarlyPodsWith schema.GroupVersionResource
	// FixedMinimum says that a PodGroup has to be made anew to get another minimum.
	FixedMinimum bool
	// PriorityOfPods says that a PodGroup and all of its pods must have one priority, which cannot change.
	PriorityOfPods bool
	// ControlBarsResize says that a Job which is the controller of a PodGroup cannot change its parallelism.
	ControlBarsResize bool
	// Finalizer keeps a deleted PodGroup, and so its name, for as long as pods are in it.
	Finalizer string
	// Enabling says how a cluster comes to serve the PodGroups, if that is not by a CRD.
	Enabling string
	Placing  Placing
	Wording  Wording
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

// Versions returns a back end once for each version of its API.
func Versions(backend Backend) []Backend {
	return slices.DeleteFunc(slices.Concat(backends, laterVersions), func(b Backend) bool { return b.Name() != backend.Name() })
}

// Served returns a back end in the first version that a cluster does not lack. If it lacks all, that is the first.
func Served(backend Backend, lacks func(schema.GroupVersionResource) bool) (version Backend, served bool) {
	versions := Versions(backend)
	i := slices.IndexFunc(versions, func(b Backend) bool { return !lacks(b.PodGroupResource()) })
	return versions[max(i, 0)], i >= 0
}

// BackendRunAs returns the back end whose own scheduler usually has a name, or nil. The default scheduler is none's.
func BackendRunAs(scheduler string) Backend {
	i := slices.IndexFunc(backends, func(b Backend) bool { return b.SchedulerName() == scheduler })
	if i < 0 || scheduler == corev1.DefaultSchedulerName {
		return nil
	}
	return backends[i]
}

// BackendNames returns every name that a policy or a flag may give.
func BackendNames() []string {
	names := []string{None}
	for _, backend := range backends {
		names = append(names, backend.Name())
	}
	return names
}
