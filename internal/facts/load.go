package facts

import (
	"context"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/muster-dev/muster/validation"
)

// Load reads the facts once. Empty namespaces means all. A list that is not served, or that the caller
// may not read, is no error: it stays unknown.
func Load(ctx context.Context, config *rest.Config, namespaces []string) (validation.Cluster, error) {
	c, err := connect(config, namespaces)
	if err != nil {
		return nil, err
	}
	if err := c.loadAll(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *cluster) loadAll(ctx context.Context) error {
	const mostAtOnce = 8
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostAtOnce)
	for _, s := range c.sources() {
		group.Go(func() error {
			if _, err := s.load(ctx); !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
				return err
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.summarize()
	return nil
}
