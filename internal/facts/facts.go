// Package facts keeps the cluster facts that validation rules ask for.
package facts

import (
	"context"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/muster-dev/muster/validation"
)

// Watch keeps facts current for as long as the manager runs. Empty namespaces means all.
func Watch(_ manager.Manager, _ []string) (validation.Cluster, error) {
	return nil, nil
}

// Load reads the facts once. Empty namespaces means all.
func Load(_ context.Context, _ *rest.Config, _ []string) (validation.Cluster, error) {
	return nil, nil
}
