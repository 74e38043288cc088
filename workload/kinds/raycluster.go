package kinds

import (
	"cmp"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

var rayClusterKind = &workload.Kind{
	GroupVersionKind: ray.GroupVersion.WithKind(rayClusterName),
	Resource:         "rayclusters",
	Children:         []workload.Child{{Kind: jobKind, Place: rayCleanupPlace}},
	Suspend:          specPath.Child("suspend"),
	NameLabel:        rayClusterLabel,
	ListKeys:         rayListKeys,
	Edits:            workload.EditsMixed,
	Adapter:          rayClusterAdapter{},
}

// rayCleanupPlace knows the Job that clears Redis as a cluster is deleted. Its pod follows the head's, and is smaller.
func rayCleanupPlace(w *workload.Workload, name string) workload.Place {
	if w.Meta.DeletionTimestamp != nil && name == rayShortName(w.Name()+"-redis-cleanup", longestLabel) {
		return workload.Place{Role: w.Role(rayHead), Pods: 1}
	}
	return workload.Place{}
}

type rayClusterAdapter struct{}

func (rayClusterAdapter) NewObject() runtime.Object { return &ray.RayCluster{} }

func (rayClusterAdapter) cluster(w *workload.Workload) rayCluster {
	return rayCluster{
		RayClusterSpec: &w.Object.(*ray.RayCluster).Spec, w: w, path: specPath,
		name: w.Name(), creator: cmp.Or(w.Meta.Labels[rayCreatorKindLabel], rayClusterName),
	}
}

func (a rayClusterAdapter) Translate(w *workload.Workload) {
	cluster := w.Object.(*ray.RayCluster)
	a.cluster(w).translate()
	w.Status = workload.Status{
		Suspended:  ptr.Deref(cluster.Spec.Suspend, false),
		Observed:   len(cluster.Status.Conditions) > 0 || cluster.Status.LastUpdateTime != nil,
		ManagedBy:  ptr.Deref(cluster.Spec.ManagedBy, ""),
		Conditions: cluster.Status.Conditions,
	}
}

func (a rayClusterAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c := constraints{set}
	c.rayKind(w, longestRayCluster)
	a.cluster(w).constrain(c)
}

func (a rayClusterAdapter) OnlyAutoscaled(w, old *workload.Workload) bool {
	return onlyAutoscaled(a.cluster(w).RayClusterSpec, a.cluster(old).RayClusterSpec)
}

func (a rayClusterAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.cluster(w).node(at).complete(pod)
}

func (a rayClusterAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.cluster(w).node(at).configure(pod)
}

func (rayClusterAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	return locateRayPod(pod, pod.Labels[rayClusterLabel])
}

func (rayClusterAdapter) Hostname(_ workload.Member, role string, replica, index int64) string {
	return rayHostname(role, replica, index)
}
