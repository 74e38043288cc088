package cluster

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/facts"
)

// Load reads the facts once. Empty namespaces means all. A list that is not served, or that the caller
// may not read, is no error: it stays unknown. The second sort are named in forbidden.
func Load(ctx context.Context, config *rest.Config, namespaces []string) (known facts.Cluster, forbidden []string, err error) {
	c, err := connect(config, namespaces)
	if err != nil {
		return nil, nil, err
	}
	c.snapshot, c.forUser = true, true
	if forbidden, err = c.loadAll(ctx); err != nil {
		return nil, nil, err
	}
	return c, forbidden, nil
}

func (c *store) loadAll(ctx context.Context) (forbidden []string, err error) {
	const mostAtOnce = 8
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostAtOnce)
	var mu sync.Mutex
	for _, s := range c.sources() {
		group.Go(func() error {
			_, err := s.load(ctx)
			if !apierrors.IsForbidden(err) {
				return client.IgnoreNotFound(err)
			}
			mu.Lock()
			defer mu.Unlock()
			forbidden = append(forbidden, s.String())
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c.summarize()
	slices.Sort(forbidden)
	return slices.Compact(forbidden), nil
}
