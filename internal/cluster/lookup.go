package cluster

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/facts"
)

// Get asks the API server each time. A watch would hold a claim for every pod, and miss one from the same file.
func (c *store) Get(kind *facts.Kind, namespace, name string) (*unstructured.Unstructured, error) {
	timeout := 4 * lookupTimeout // No answer fails the request, so it is worth most of the webhook's 5 seconds. A burst can take two.
	if c.snapshot {
		timeout = pageTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if kind.ClusterScoped {
		namespace = metav1.NamespaceNone
	}
	for _, version := range kind.Versions {
		resource := schema.GroupVersionResource{Group: kind.Group, Version: version, Resource: kind.Resource}
		if object, err := c.custom.Resource(resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return object, err
		}
	}
	return nil, facts.ErrNotFound
}
