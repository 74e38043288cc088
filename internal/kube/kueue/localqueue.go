package kueue

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// LocalQueueResources returns the places where LocalQueues may be served, the newest first.
func LocalQueueResources() []schema.GroupVersionResource {
	queues := schema.GroupResource{Group: Group, Resource: "localqueues"}
	return []schema.GroupVersionResource{queues.WithVersion("v1beta2"), queues.WithVersion("v1beta1")}
}

// LocalQueue has the fields that say whether a LocalQueue admits workloads.
type LocalQueue struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		ClusterQueue string `json:"clusterQueue"`
		StopPolicy   string `json:"stopPolicy"`
	} `json:"spec"`
	Status struct {
		Conditions       []metav1.Condition `json:"conditions"`
		PendingWorkloads int32              `json:"pendingWorkloads"`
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
