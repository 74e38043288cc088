package reconciler

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/workload"
)

const managedSelector = api.LabelManaged + "=true"

// feed is some objects of one resource that the reconciler watches.
type feed struct {
	resource schema.GroupVersionResource
	selector string
	// digest reduces an object to what is cached.
	digest func(kinds *workload.Registry, source runtime.Object, now time.Time) cached
}

var podFeed = feed{corev1.SchemeGroupVersion.WithResource("pods"), managedSelector, func(kinds *workload.Registry, source runtime.Object, now time.Time) cached {
	return newPod(kinds, source.(*corev1.Pod), now)
}}

// workloadFeed returns the feed of a kind's workloads with a label. A child has its parent's, and not Muster's.
func workloadFeed(kind *workload.Kind, selector string) feed {
	return feed{kind.GroupVersionResource(), selector, func(kinds *workload.Registry, source runtime.Object, _ time.Time) cached {
		return decodeOwner(kinds, kind, source.(*unstructured.Unstructured))
	}}
}

// standingFeeds returns those that are watched from the start, so that whatever was left behind before
// a restart gets its pass.
func standingFeeds(kinds *workload.Registry) []feed {
	feeds := []feed{podFeed}
	for _, kind := range kinds.All() {
		if kind.RunKind() == nil {
			feeds = append(feeds, workloadFeed(kind, managedSelector))
		}
	}
	for _, p := range products {
		feeds = append(feeds, p.feed)
	}
	return feeds
}
