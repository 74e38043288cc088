// Package reconciler creates what Muster's pods need beside them: PodGroups, budgets and Services.
package reconciler

import "sigs.k8s.io/controller-runtime/pkg/manager"

// Options configure the reconciler.
type Options struct {
	Workers int
	// Namespaces limits the reconciler to those namespaces. Empty means all.
	Namespaces []string
}

// Setup adds the reconciler to a manager. It runs only on the leader.
func Setup(manager.Manager, Options) error {
	return nil
}
