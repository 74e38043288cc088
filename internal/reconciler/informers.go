package reconciler

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/workload"
)

const managedSelector = api.LabelManaged + "=true"

// informerSpec is some objects of one resource that the reconciler watches.
type informerSpec struct {
	resource schema.GroupVersionResource
	selector string
	// digest reduces an object to what is cached.
	digest func(kinds *workload.Registry, source runtime.Object, now time.Time) cached
}

var podInformer = informerSpec{corev1.SchemeGroupVersion.WithResource("pods"), managedSelector, func(kinds *workload.Registry, source runtime.Object, now time.Time) cached {
	return newPod(kinds, source.(*corev1.Pod), now)
}}

// workloadInformer returns the informer of a kind's workloads with a label. A child has its parent's, and not Muster's.
func workloadInformer(kind *workload.Kind, selector string) informerSpec {
	return informerSpec{kind.GroupVersionResource(), selector, func(kinds *workload.Registry, source runtime.Object, _ time.Time) cached {
		return decodeOwner(kinds, kind, source.(*unstructured.Unstructured))
	}}
}

// standingInformers returns those that are watched from the start, so that whatever was left behind before
// a restart gets its pass.
func standingInformers(kinds *workload.Registry) []informerSpec {
	informers := []informerSpec{podInformer}
	for _, kind := range kinds.All() {
		if kind.RunKind() == nil {
			informers = append(informers, workloadInformer(kind, managedSelector))
		}
	}
	for _, d := range dependents {
		informers = append(informers, d.informerSpec)
	}
	return informers
}

// keeping has an informer cache only a digest of each object. It may be handed a digest again.
func keeping[Source runtime.Object, Digest any](digest func(Source) Digest) cache.TransformFunc {
	return func(item any) (any, error) {
		if source, whole := item.(Source); whole {
			return digest(source), nil
		}
		return item, nil
	}
}
