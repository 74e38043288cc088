// Package gang decides which pods are scheduled together, and speaks to each gang scheduler.
package gang

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	// HasQueues says whether a gang can name a queue.
	HasQueues() bool
	// Join returns the labels and annotations that put a pod of a role into a gang.
	Join(gang, role string) metav1.ObjectMeta
	// GangOf returns the gang that a pod or a template names, if any.
	GangOf(pod *metav1.ObjectMeta) string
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
