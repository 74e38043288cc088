package kueue

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// MinParallelismAnnotation lets Kueue admit a workload with fewer pods than it asks for.
	MinParallelismAnnotation = "kueue.x-k8s.io/job-min-parallelism"
	// RequiredTopologyAnnotation names a node label. Kueue keeps a template's pods within one value of it.
	RequiredTopologyAnnotation = "kueue.x-k8s.io/podset-required-topology"
	// MultiCluster is the manager of a workload that Kueue runs on another cluster.
	MultiCluster = "kueue.x-k8s.io/multikueue"
)

// LocalQueueResources returns the places where LocalQueues may be served, the newest first.
func LocalQueueResources() []schema.GroupVersionResource {
	queues := schema.GroupResource{Group: "kueue.x-k8s.io", Resource: "localqueues"}
	return []schema.GroupVersionResource{queues.WithVersion("v1beta2"), queues.WithVersion("v1beta1")}
}

// LocalQueue has the fields that say whether a LocalQueue admits workloads.
type LocalQueue struct {
	Spec struct {
		StopPolicy string `json:"stopPolicy"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// Closed says whether the queue admits nothing, and why. One that Kueue has yet to look at is open.
func (q *LocalQueue) Closed() (closed bool, reason string) {
	if policy := q.Spec.StopPolicy; policy != "" && policy != "None" {
		return true, policy
	}
	if active := meta.FindStatusCondition(q.Status.Conditions, "Active"); active != nil && active.Status == metav1.ConditionFalse {
		return true, active.Reason
	}
	return false, ""
}
