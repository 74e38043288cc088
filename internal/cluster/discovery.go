package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
)

const (
	// lookupTimeout is well within the time that the API server gives a webhook.
	lookupTimeout = time.Second
	presumedFor   = 10 * time.Second
)

// discoverer finds out what the API server serves. It remembers that a CRD is installed, and never that
// one is not: a refusal that outlived its cause would fail a good job.
type discoverer struct {
	client rest.Interface
	clock  clock.PassiveClock

	mu sync.Mutex
	// presumedUntil says for how long a resource is taken to be served without asking.
	presumedUntil map[schema.GroupVersionResource]time.Time

	minor struct {
		sync.Mutex
		value uint
		until time.Time
	}
}

func newDiscoverer(client rest.Interface) *discoverer {
	return &discoverer{client: client, clock: clock.RealClock{}, presumedUntil: map[schema.GroupVersionResource]time.Time{}}
}

func (d *discoverer) Lacks(resource schema.GroupVersionResource) bool {
	d.mu.Lock()
	presumed := d.clock.Now().Before(d.presumedUntil[resource])
	d.mu.Unlock()
	if presumed {
		return false
	}
	if d.absent(resource) {
		return true
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.presumedUntil[resource] = d.clock.Now().Add(presumedFor)
	return false
}

// absent asks the API server. No answer is no proof.
func (d *discoverer) absent(resource schema.GroupVersionResource) bool {
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	var served metav1.APIResourceList
	if err := d.client.Get().AbsPath("apis", resource.Group, resource.Version).Do(ctx).Into(&served); err != nil {
		return apierrors.IsNotFound(err)
	}
	return !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == resource.Resource })
}
