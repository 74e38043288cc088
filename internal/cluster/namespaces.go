package cluster

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"

	"github.com/muster-dev/muster/api"
)

// namespaces caches enabled namespaces only. It never holds one as it was before it was labelled, and
// on a miss the API server is asked, since the cache may be behind.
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

// Enabled says whether a namespace has Muster's label, even if it got that a moment ago.
func (s *PolicyStore) Enabled(ctx context.Context, namespace string) (bool, error) {
	if _, cached := s.namespaces.cachedLabels(namespace); !cached && len(content.IsDNS1123Label(namespace)) > 0 {
		return false, nil
	}
	labels, err := s.namespaces.labels(ctx, namespace)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return labels[api.LabelEnabled] == "true", err
}
