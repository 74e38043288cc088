package cluster

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"

	"github.com/muster-dev/muster/api"
)

// namespaces caches enabled namespaces only. Requests come from no others, so a miss means that the
// cache is behind, and never that it holds a namespace as it was before it was labelled.
type namespaces struct {
	client   metadata.ResourceInterface
	informer cache.SharedIndexInformer
}

func newNamespaces(client metadata.Interface) *namespaces {
	resource := corev1.SchemeGroupVersion.WithResource("namespaces")
	enabled := func(options *metav1.ListOptions) { options.LabelSelector = api.LabelEnabled + "=true" }
	return &namespaces{
		client:   client.Resource(resource),
		informer: metadatainformer.NewFilteredMetadataInformer(client, resource, "", 0, nil, enabled).Informer(),
	}
}

func (n *namespaces) cachedLabels(name string) (map[string]string, bool) {
	if cached, found, _ := n.informer.GetStore().GetByKey(name); found {
		return cached.(*metav1.PartialObjectMetadata).Labels, true
	}
	return nil, false
}

func (n *namespaces) labels(ctx context.Context, name string) (map[string]string, error) {
	if labels, found := n.cachedLabels(name); found {
		return labels, nil
	}
	namespace, err := n.client.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("read namespace %q: %w", name, err)
	}
	return namespace.Labels, nil
}
