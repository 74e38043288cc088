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
	digest func(source runtime.Object, now time.Time) cached
}

var (
	podFeed = &feed{corev1.SchemeGroupVersion.WithResource("pods"), managedSelector, func(source runtime.Object, now time.Time) cached {
		return newPod(source.(*corev1.Pod), now)
	}}
	workloadFeeds, childJobFeeds = kindFeeds()
)

// kindFeeds returns the feeds of each kind's workloads, and of the Jobs that they make. Those Jobs have
// the label of their own controller, and not Muster's.
func kindFeeds() (workloads, childJobs map[*workload.Kind]*feed) {
	workloads, childJobs = map[*workload.Kind]*feed{}, map[*workload.Kind]*feed{}
	for _, kind := range workload.Kinds() {
		if kind.Runs != nil {
			continue
		}
		workloads[kind] = &feed{kind.GroupVersionResource(), managedSelector, func(source runtime.Object, _ time.Time) cached {
			return decodeOwner(kind, source.(*unstructured.Unstructured))
		}}
		if kind.MakesJobs() {
			childJobs[kind] = &feed{jobKind.GroupVersionResource(), kind.NameLabel, digestChildJob}
		}
	}
	return workloads, childJobs
}

func digestChildJob(source runtime.Object, _ time.Time) cached {
	job := source.(*unstructured.Unstructured)
	if _, planned, _ := unstructured.NestedString(job.Object, "spec", "template", "metadata", "annotations", api.AnnotationPlan); !planned {
		return &owner{entry: newEntry(job)}
	}
	return decodeOwner(jobKind, job)
}

// standingFeeds returns those that are watched from the start, so that whatever was left behind before
// a restart gets its pass.
func standingFeeds() []*feed {
	feeds := []*feed{podFeed}
	for _, f := range workloadFeeds {
		feeds = append(feeds, f)
	}
	for _, p := range products {
		feeds = append(feeds, &p.feed)
	}
	return feeds
}
