// Package webhooks serves Muster's admission routes: an AdmissionReview comes in, and a response goes out.
// The decisions themselves are made in packages defaulting and validation.
package webhooks

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload"
)

// Options configure the routes.
type Options struct {
	admission.Catalog
	// GangBackend applies where no policy names a back end. Empty means none.
	GangBackend string
	// OwnerKinds lists, as RESOURCE.GROUP, what the owner annotation may name.
	OwnerKinds []string
	// Namespace is Muster's own, which it never serves.
	Namespace string
	// Namespaces, unless empty, are the only ones that it serves.
	Namespaces []string
	Policies   *cluster.PolicyStore
	// Cluster may be nil, and the rules that need facts about the cluster are then silent.
	Cluster facts.Cluster
}

// DefaultOwnerKinds returns the workload kinds and Pod.
func DefaultOwnerKinds(registry *workload.Registry) []string {
	kinds := []string{"pods"}
	for _, kind := range registry.All() {
		kinds = append(kinds, kind.GroupVersionResource().GroupResource().String())
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Register adds the routes to a manager's webhook server.
func Register(mgr manager.Manager, options Options) error {
	if options.GangBackend != "" && !slices.Contains(gang.BackendNames(), options.GangBackend) {
		return fmt.Errorf("unknown gang back end %q: choose one of %s", options.GangBackend, strings.Join(gang.BackendNames(), ", "))
	}
	later := newLaterEvents(mgr.GetEventRecorder("muster"))
	h := &handler{
		catalog:  options.Catalog,
		policies: options.Policies,
		cluster:  options.Cluster,
		reader:   mgr.GetAPIReader(),
		owners:   ownerFinder{kinds: options.Kinds, allowed: options.OwnerKinds, client: mgr.GetClient(), reader: mgr.GetAPIReader()},
		kueue:    kueueUpdates{client: mgr.GetClient(), reader: mgr.GetAPIReader(), later: later},
		later:    later,
		client:   mgr.GetClient(),
		served:   servedNamespaces{only: options.Namespaces, never: []string{metav1.NamespaceSystem, options.Namespace}, enabled: options.Policies.Enabled},
	}
	for path, hook := range routes(h) {
		mgr.GetWebhookServer().Register(path, hook)
	}
	return nil
}
